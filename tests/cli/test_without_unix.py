"""With all that Windows lacks hidden. Windows itself is untried."""

import subprocess
import sys
from pathlib import Path

import pytest

HIDE = """
import os, signal, socket, sys
sys.modules.update(dict.fromkeys(["grp", "pwd", "fcntl", "termios", "tty", "resource"]))
del signal.SIGHUP, socket.AF_UNIX, os.geteuid, os.getegid, os.seteuid, os.chown
"""
MAIN = "from pi_life.__main__ import main; main()"


def without_unix(code, line="", status=0):
    command = [sys.executable, "-c", HIDE + code, *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False), result.stderr
    return result.stdout + result.stderr


def test_the_window_runs_and_is_saved_and_recorded(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    without_unix(MAIN, "run --ticks 2 --tick 0.01")
    without_unix(MAIN, "record clip.gif --board wall --ticks 2")
    assert Path("clip.gif").read_bytes().startswith(b"GIF")
    assert "doctor" in without_unix(MAIN, "--help")  # which loads every command


def test_the_python_api():
    code = "import pi_life; print(pi_life.evolve(pi_life.read_pattern('a.rle').cells).sum())"
    Path("a.rle").write_text("2o!")
    assert without_unix(code) == "0\n"


@pytest.mark.parametrize(
    ("line", "cause"), [("run --display terminal", "--display window"), ("service", "Linux")]
)
def test_what_cannot_work_says_so(line, cause):
    assert cause in without_unix(MAIN, line, status=2)
