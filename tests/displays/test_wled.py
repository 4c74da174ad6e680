import json
import os
import queue
import signal
import socket
import struct
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest

from pi_life.displays.wled import ddp_packets
from pi_life.grid import drawn
from remotes import wait_for
from support import PI_LIFE

HOST = f"127.77.{os.getpid() // 250 % 250}.{os.getpid() % 250 + 1}"  # DDP has one fixed port


class FakeWled:
    def __init__(self):
        self.info = {"leds": {"count": 960, "matrix": {"w": 32, "h": 30}}}
        self.config = {"if": {"live": {"no-gc": True}}}
        self.posted, self.walls = queue.Queue(), []
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind((HOST, 4048))
        self.udp.settimeout(30)
        wled = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.answer({"/json/info": wled.info, "/json/cfg": wled.config}[self.path])

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                wled.posted.put((self.path, json.loads(body)))
                self.answer({"success": True})

            def answer(self, body):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(body).encode())

        self.http = HTTPServer((HOST, 0), Handler, bind_and_activate=False)
        self.http.server_bind()
        self.flags = ["--display=wled", f"--wled-host={HOST}:{self.http.server_address[1]}"]

    def plug_in(self):
        self.http.server_activate()
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()
        self.plugged_in = True
        return self

    def wall(self, line=""):
        command = [*PI_LIFE, "--palette=mist", *line.split(), *self.flags]
        self.walls.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return self.walls[-1]

    def frame(self):
        pixels = b""
        while True:
            packet = self.udp.recv(2000)
            assert struct.unpack(">IH", packet[4:10]) == (len(pixels), len(packet) - 10)
            pixels += packet[10:]
            if packet[0] & 1:
                return np.frombuffer(pixels, np.uint8).reshape(-1, 3)


@pytest.fixture
def wled():
    yield (wled := FakeWled())
    for wall in wled.walls:
        wall.terminate()
    logs = [wall.communicate()[1] for wall in wled.walls]
    if hasattr(wled, "plugged_in"):
        wled.http.shutdown()
    wled.http.server_close()
    wled.udp.close()
    assert [wall.returncode for wall in wled.walls] == [0] * len(logs)
    assert "Traceback" not in "".join(logs)


def test_the_packets_of_a_frame():
    first, *_, last = sent = list(ddp_packets(bytes(range(256)) * 24))
    assert len(sent) == 5
    assert first[:12] == bytes.fromhex("40 00 0b 01 00000000 05a0 00 01")
    assert last[:10] == bytes.fromhex("41 00 0b 01 00001680 0180")


@pytest.mark.parametrize(
    ("own_gamma", "brightness", "values"),
    [(False, 100, {58, 80, 106}), (True, 100, {140, 160, 180}), (False, 1, {2}), (True, 1, {46})],
)
def test_it_takes_the_devices_size_and_light_and_hands_it_back(wled, own_gamma, brightness, values):
    wled.config["if"]["live"]["no-gc"] = not own_gamma
    wall = wled.plug_in().wall(f"--paused --seed=1 --brightness={brightness}")
    frames = (wled.frame() for _ in range(70))  # more than its fade-in takes
    frame = next(frame for frame in frames if set(frame.ravel().tolist()) == {0, *values})
    assert len(frame) == 32 * 30
    wall.send_signal(signal.SIGINT)
    assert wled.posted.get(timeout=30) == ("/json/state", {"live": False})
    wall.wait()


def test_pixels_go_row_by_row_from_the_top_left_as_red_green_blue(wled, config):
    config('[palettes.own]\ncolours = ["#ff8000"]')
    Path("corner.rle").write_text("4o$o$o!")
    wled.wall("--palette=own --size=4x3 --pattern=corner.rle --paused")
    frames = (wled.frame() for _ in range(70))  # more than its fade-in takes
    frame = next(frame for frame in frames if frame.max() > 50).reshape(3, 4, 3)
    assert np.array_equal(frame.any(axis=2), drawn("OOOO O... O..."))
    red, green, blue = frame[0, 0]
    assert red > green > blue


def test_with_a_size_it_needs_no_answer_and_keeps_sending_while_dark(wled):
    wled.wall("--size=10x5 --off --paused")
    assert [wled.frame().tobytes() for _ in range(3)] == [bytes(150)] * 3


def test_a_device_that_is_absent_at_the_start_is_picked_up_and_its_size_remembered(wled, cli):
    wall = wled.wall()
    assert "does not answer" in wait_for(wall, "Life on 64x32")
    assert "does not answer" in " ".join(cli(["doctor", *wled.flags], status=1).split())
    assert len(wled.plug_in().frame()) == 32 * 30
    assert "is 32x30" in " ".join(cli(["doctor", *wled.flags]).split())
    wall.terminate()
    wall.wait()
    wled.info = {"leds": {"count": 30}}
    assert "not set up as a 2D matrix" in wait_for(wled.wall(), "Life on 32x30")


def test_the_doctors_picture_shows_on_it(wled):
    wled.plug_in().wall("doctor --panel")
    assert wled.frame()[0].any()


def test_it_needs_a_host(cli):
    assert "wled_host" in cli("run --display wled", status=2)
    assert "as in wled.local" in cli("run --wled-host a/b", status=2)
