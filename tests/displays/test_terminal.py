import contextlib
import os
import pty
import re
import subprocess
import termios
from queue import SimpleQueue

import numpy as np

from pi_life.displays import terminal
from support import PI_LIFE, Rig

CELL = r"\x1b\[(\d+);(\d+)H\x1b\[38;2;(\d+);(\d+);(\d+)m\x1b\[48;2;(\d+);(\d+);(\d+)m▀"


def test_with_no_screen_it_draws_in_the_terminal_and_leaves_it_as_it_was():
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(ours)
    command = [*PI_LIFE, "--seed=1", "--size=10x5", "--ticks=0", "--palette=mist"]
    size = {"COLUMNS": "10", "LINES": "3"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | size) as wall:
        os.close(theirs)
        output = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    screen = np.ones((6, 10, 3), int)
    for line, column, *colours in np.array(re.findall(CELL, output.decode()), int):
        screen[2 * line - 2 : 2 * line, column - 1] = np.reshape(colours, (2, 3))
    assert wall.returncode == 0
    assert np.array_equal(screen[:5], Rig(size="10x5", palette="mist").frame)
    assert output.endswith(b"\x1b[?25h\x1b[?1049l")
    assert termios.tcgetattr(ours) == before
    os.close(ours)


def test_a_stop_ends_a_run_whose_output_is_blocked(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("LINES", "100")  # so that one frame is more than a pipe holds
    command = [*PI_LIFE, "--display=terminal", "--size=200x200"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as wall:
        os.read(wall.stdout.fileno(), 100)
        wall.terminate()
        assert wall.wait(30) == 0
    assert sorted(os.listdir("state")) == ["wall.db", "wall.lock", "wall.spare.db"]


def test_the_doctors_picture_shows_in_the_terminal():
    command = [*PI_LIFE, "doctor", "--panel", "--display=terminal"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as doctor:
        output = b""
        while b"38;2;110;110;0m" not in output:  # its yellow line
            output += (chunk := os.read(doctor.stdout.fileno(), 4096))
            assert chunk
        doctor.terminate()
        doctor.communicate()
    assert (b"R in red" in output, doctor.returncode) == (True, 0)


def test_a_window_that_was_asked_for_does_not_fall_back():
    result = subprocess.run([*PI_LIFE, "--display=window", "--ticks=0"], capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"No window" in result.stderr


def test_a_paused_wall_is_drawn_again_when_the_terminal_is_resized(monkeypatch):
    writes = SimpleQueue()
    monkeypatch.setattr(terminal, "_write", writes.put)
    monkeypatch.setenv("COLUMNS", "10")
    rig = Rig(display="terminal", size="10x4", paused=True, palette="mist", density=1)
    while "38;2;1" not in writes.get():  # until the cells have faded in
        pass
    monkeypatch.setenv("COLUMNS", "30")
    rig.wait(1).stop()
    assert min(int(column) for _, column, *_ in re.findall(CELL, writes.get())) == 11


def test_the_wall_ends_when_its_terminal_has_gone():
    command = [*PI_LIFE, "--display=terminal", "--tick=0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as wall:
        wall.stdout.close()
        try:
            assert wall.wait(20) == 1
        finally:
            wall.kill()
        assert b"The terminal has gone" in wall.stderr.read()
