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

import msgspec
import numpy as np
import pytest

from pi_life.displays.curve import share_of_full_light
from pi_life.displays.wled import Wled, ddp_packets
from pi_life.displays.wled_device import Config, Info, levels
from pi_life.grid import drawn
from remotes import wait_for
from support import PI_LIFE

HOST = f"127.77.{os.getpid() // 250 % 250}.{os.getpid() % 250 + 1}"  # DDP has one fixed port


class FakeWled:
    def __init__(self):
        self.info = {"leds": {"count": 960, "matrix": {"w": 32, "h": 30}}}
        self.config = {"if": {"live": {"no-gc": True}}}
        self.posted, self.walls, self.asked, self.busy_answers = queue.Queue(), [], [], 0
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind((HOST, 4048))
        self.udp.settimeout(30)
        wled = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                wled.asked.append(self.path)
                if wled.busy_answers:
                    wled.busy_answers -= 1
                    self.wfile.write(b'HTTP/1.0 503 Busy\r\n\r\n{"error": 3}')
                    return
                self.answer({"/json/info": wled.info, "/json/cfg": wled.config}[self.path])

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                wled.posted.put((self.path, json.loads(body)))
                self.answer({"success": True})

            def answer(self, body):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(body).encode())

        self.http = HTTPServer((HOST, 0), Handler, bind_and_activate=False)
        self.http.server_bind()
        self.host = f"{HOST}:{self.http.server_address[1]}"
        self.flags = ["--display=wled", f"--wled-host=http://{self.host}/#Colors"]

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


@pytest.mark.parametrize(("brightness", "values"), [(100, {58, 80, 106}), (1, {2})])
def test_it_takes_the_devices_size_and_light_and_hands_it_back(wled, brightness, values):
    wall = wled.plug_in().wall(f"--paused --seed=1 --brightness={brightness}")
    frames = (wled.frame() for _ in range(70))  # more than its fade-in takes
    frame = next(frame for frame in frames if set(frame.ravel().tolist()) == {0, *values})
    assert len(frame) == 32 * 30
    wall.send_signal(signal.SIGINT)
    assert wled.posted.get(timeout=30) == ("/json/state", {"live": False})
    wall.wait()


def device(ver="16.0.1", arch="esp32", panel=None, no_gc=True, col=2.2, val=2.2):
    """Its /json/info and /json/cfg. `panel` is a HUB75 one's width, height and chain."""
    output = {"type": 65, "pin": [*panel, 1, 1]} if panel else {"type": 22, "pin": [16]}
    return {"ver": ver, "arch": arch, "leds": {"matrix": {"w": 32, "h": 30}}}, {
        "if": {"live": {"no-gc": no_gc}},
        "light": {"gc": {"bri": 1, "col": col, "val": val}},
        "hw": {"led": {"ins": [output]}},
    }


def gamma(exponent):
    return lambda sent: np.rint(255 * (sent / 255) ** exponent)


def cie(sent):
    return np.rint([255 * share_of_full_light(value / 2.55) for value in sent])


def bits(number):
    return lambda sent: sent - sent % 2 ** (8 - number)


@pytest.mark.parametrize(
    ("answers", "light_of", "step"),
    [
        (device(), bits(8), 1),
        (device(no_gc=False, col=1), bits(8), 1),
        (device(no_gc=False), gamma(2.2), 2),
        (device(no_gc=False, col=2.8, val=2.8), gamma(2.8), 2),
        (device(ver="16.0.0"), bits(8), 1),
        (device(ver="16.0.0", panel=(64, 32, 1)), cie, 1),
        (device(panel=(64, 64, 1)), bits(8), 1),
        (device(panel=(64, 32, 4)), bits(8), 1),
        (device(panel=(64, 64, 2), arch="ESP32-S3"), bits(8), 1),
        (device(panel=(64, 64, 2)), bits(4), 16),
        (device(panel=(64, 64, 4), arch="ESP32-S2"), bits(3), 32),
        (device(ver="16.0.0", panel=(64, 64, 2)), lambda sent: bits(4)(cie(sent)), 16),
    ],
)
def test_each_device_gives_a_panels_light_and_keeps_live_cells_lit(answers, light_of, step):
    info, config = answers
    sent, curve = levels(msgspec.convert(info, Info), msgspec.convert(config, Config))
    light = light_of(sent.astype(int))
    assert np.abs(light - cie(range(256))).max() <= step
    assert light[0] == 0
    assert light[curve.first_lit :].min() >= 2 > light[: curve.first_lit].max()


def test_a_coarse_panel_that_comes_late_has_every_live_cell_lit_at_night(wled):
    wled.info, wled.config = device(panel=(64, 64, 4))
    line = "--pattern=pulsar --size=32x30 --paused --palette=aurora --night=always"
    wait_for(wled.wall(f"{line} --night-brightness=1"), "Life on")
    wled.plug_in()
    frames = (wled.frame() for _ in range(100))
    assert any((frame.max(axis=1) >= 32).sum() == 48 for frame in frames)


def test_the_config_is_read_at_first_and_after_an_absence_and_the_rest_seldom(wled, monkeypatch):
    waits, done = [], threading.Event()
    changes = iter([{"uptime": 500}, {"uptime": 2}, {"leds": None}, wled.info | {"uptime": 9}])

    def wait(event, seconds=None, really=threading.Event.wait):
        if threading.current_thread().name != "wled questions":
            return really(event, seconds)
        waits.append(seconds)
        if change := next(changes, None):
            wled.info = wled.info | change
            return False
        done.set()
        return really(event)

    monkeypatch.setattr(threading.Event, "wait", wait)
    display = Wled(wled.plug_in().host, None, (1, 1), print)
    assert done.wait(30)
    display.close()
    asked = " ".join(path.removeprefix("/json/") for path in wled.asked)
    assert asked == "info cfg info info cfg info info cfg"
    assert waits == [180, 180, 180, 1, 180]


def test_the_doctor_waits_for_a_busy_wled_and_else_says_that_it_is_busy(wled, cli):
    wled.plug_in().busy_answers = 1
    assert "is 32x30" in " ".join(cli(["doctor", *wled.flags]).split())
    wled.busy_answers = 9
    assert "it is busy" in " ".join(cli(["doctor", *wled.flags], status=1).split())


@pytest.mark.parametrize(
    ("live", "flags", "cure"),
    [
        ({"rlm": False}, [], "Respect LED maps"),
        ({"mso": True}, [], "main segment only"),
        ({"offset": 4}, [], "LED offset"),
        ({"dmx": {"addr": 3}}, ["--size=32x30"], "DMX start address"),
        ({}, ["--size=30x32"], "is 32x30, so a size of 30x32 scrambles it"),
        ({}, ["--pattern=gosper-glider-gun"], "does not fit the board, which is 32x30"),
    ],
)
def test_the_doctor_finds_what_would_spoil_the_picture(wled, cli, live, flags, cure):
    wled.plug_in().config["if"]["live"] |= live
    assert cure in " ".join(cli(["doctor", *wled.flags, *flags], status=1).split())


@pytest.mark.parametrize(("version", "status"), [("16.0.0", 1), ("16.0.1", 0)])
def test_the_doctor_says_to_upgrade_a_wled_that_cannot_dim(wled, cli, version, status):
    info, wled.plug_in().config = device(ver=version, panel=(64, 64, 2))
    wled.info = info | {"leds": wled.info["leds"]}
    assert ("Upgrade" in cli(["doctor", *wled.flags], status)) == bool(status)


def test_a_guessed_size_is_no_fault_of_the_config(wled, cli, monkeypatch):
    monkeypatch.setattr("pi_life.displays.wled._FIRST_ANSWER_SECONDS", 0)
    Path("long.rle").write_text("100o!")
    line = ["--pattern=long.rle", *wled.flags]
    assert "in order" in cli(["service", "--check", *line])
    assert "must tell its size" in cli(["run", *line], status=1)  # so systemd tries again
    wled.plug_in().info = {"leds": {"matrix": {"w": 128, "h": 64}}}
    assert "Life on 128x64" in cli(["run", "--ticks=0", *line])


def test_the_doctor_counts_the_leds_of_a_strip(wled, cli):
    wled.plug_in().info = {"leds": {"count": 256}}
    assert "too few for 64x32" in " ".join(cli(["doctor", "--size=64x32", *wled.flags], 1).split())
    assert "as it is wired" in " ".join(cli(["doctor", "--size=16x16", *wled.flags]).split())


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
    assert "as in wled-a1b2c3.local" in cli("run --wled-host ftp://a", status=2)
