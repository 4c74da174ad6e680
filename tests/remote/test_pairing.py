import base64
import http.client
import io
import json
import re
import socket
import subprocess
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

import ifaddr
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browsers import page_in, type_into
from pi_life.controls.intents import Push, Turn
from pi_life.grid import drawn
from pi_life.picture.hints import code_frame
from pi_life.remote.pairing import qr_code
from support import NOON, Rig, free_port


@pytest.fixture
def scan(tool):
    def read(frame):
        Image.fromarray(frame.repeat(6, 0).repeat(6, 1)).save("frame.png")
        command = [tool("zbarimg"), "--quiet", "--raw", "--nodbus", "frame.png"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    return read


class Home(Rig):
    def __init__(self, host="127.0.0.1", **flags):
        self.port = free_port()
        super().__init__(web=f"{host}:{self.port}", paused=True, gardener=False, **flags)

    def hold(self, seconds=5.1):
        return self.send(Push(True)).wait(seconds).send(Push(False)).wait(1)

    def ask(self, method, path, body=None):
        give_up = time.monotonic() + 10
        while True:  # until the page has started
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)
            try:
                connection.request(method, path, body)
                return connection.getresponse()
            except ConnectionRefusedError:
                assert time.monotonic() < give_up

    def pair(self, code):
        return json.load(self.ask("POST", "/api/pair", json.dumps({"code": code}))).get("token")


def test_holding_the_knob_shows_a_code_that_lets_one_phone_in_once(scan):
    home = Home(night="always", night_brightness=0).hold().hold()
    link = scan(home.frame)
    assert re.fullmatch(rf"http://127.0.0.1:{home.port}/P/[A-Z0-9]{{12}}", link)
    code = link[-12:]
    assert home.ask("GET", f"/P/{code}").headers["Location"] == f"../#pair={code}"
    assert home.pair(code) == Path("state/token").read_text().strip()
    assert home.pair(code) is None
    assert not scan(home.wait(1).frame)
    assert home["on"]


@pytest.mark.parametrize("way", ["scanned", "typed"])
def test_a_browser_with_the_code_gets_the_token_and_the_next_is_told(scan, browser_named, way):
    home = Home().hold()
    link = scan(home.frame)
    home.ask("GET", "/")
    with page_in(browser_named("chromium")) as phone:
        phone.goto(link if way == "scanned" else link.partition("P/")[0])
        if way == "typed":
            type_into(phone, "The link", link)
        token = Path("state/token").read_text().strip()
        expect(phone).to_have_url(f"http://127.0.0.1:{home.port}/#{token}")
    with page_in(browser_named("chromium")) as phone:
        phone.goto(link)
        expect(phone.get_by_text("That code has been used, or is too old.")).to_be_visible()


def test_a_code_lasts_a_minute(scan):
    home = Home().hold()
    code = scan(home.wait(58).frame)[-12:]
    assert code
    assert not scan(home.wait(3).frame)
    assert home.pair(code) is None


def test_guesses_are_limited(scan):
    home = Home()
    assert home.pair("") is None
    code = scan(home.hold().frame)[-12:]
    for body in ["{", "[]", '{"code": "\\ud800"}', "x" * 999, '{"code": "AAAAAAAAAAAA"}']:
        assert home.ask("POST", "/api/pair", body).status == 403
    assert home.pair(code) is None


@pytest.mark.parametrize("flags", [{"knob_modes": ["none"]}, {"size": "64x28"}])
def test_there_is_no_code_in_a_public_place_or_on_a_small_wall(flags):
    home = Home(**flags).hold()
    assert home.loop.picture._code is None


@pytest.mark.parametrize(
    ("addresses", "home"),
    [
        ({"tun0": "10.8.0.2", "wg0": "10.0.0.2", "wlan0": "192.168.1.9"}, "192.168.1.9"),
        ({"docker0": "172.17.0.1", "end0": "192.168.0.5", "wlan0": "169.254.3.3"}, "192.168.0.5"),
        ({}, None),
    ],
)
def test_the_code_has_the_home_networks_address(scan, monkeypatch, addresses, home):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in ({"lo": "127.0.0.1"} | addresses).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    wall = Home("[::]").hold()
    assert scan(wall.frame)[:-12] == (f"http://{home}:{wall.port}/P/" if home else "")
    assert wall["on"]


@pytest.mark.parametrize("make", [Rig, partial(Home, size="64x28")], ids=["no page", "small"])
def test_a_hold_that_can_give_no_code_leaves_the_wall_lit(make):
    rig = make().send(Push(True)).wait(5.1).send(Push(False)).wait(2)
    assert rig["on"] and rig.frame.any()


def test_a_gauge_fills_while_the_knob_is_held_on_and_goes_when_it_is_let_go():
    home = Home().send(Push(True))
    lit = [np.count_nonzero(home.wait(s).frame[-1, :, 2] > 40) for s in (2, 1, 1)]
    assert 10 < lit[0] < lit[1] < lit[2] < 64
    assert not home.send(Push(False)).wait(0.1).frame.any()


def test_behind_the_code_the_knob_does_nothing_but_close_it(scan):
    home = Home().hold()
    settings, population = home.settings, home.board.population
    assert scan(home.send(Turn(5)).tap().wait(1).frame)
    assert not scan(home.click().wait(1).frame)
    assert (home.settings, home.board.population) == (settings, population)
    assert home.wall.snapshot().knob_mode == "speed"


def test_a_shorter_hold_or_a_turn_shows_no_code():
    home = Home().hold(4.5).click().send(Push(True), Turn(3)).wait(6)
    assert home.wall.snapshot().pairing_requests == 0


@pytest.mark.parametrize("shape", [(29, 29), (32, 32), (32, 64), (64, 64), (128, 200)])
def test_the_longest_address_fits_25_by_25_and_can_be_read(scan, shape):
    parts = "http", "://192.168.178.200:65535/P/ABCDEFGH2345"
    assert qr_code(*parts).shape == (25, 25)
    assert scan(code_frame(qr_code(*parts), shape)) == "".join(parts)


def test_a_phone_that_is_in_can_show_the_link_to_another(wall, scan):
    answer = wall.call("GET", "link?address=https://home.example/life/")
    dark = drawn(" ".join(answer["picture"]))
    assert (
        scan(code_frame(dark, (64, 64)))
        == answer["link"]
        == f"https://home.example/life/#{wall.token}"
    )
    assert wall.call("GET", "link?address=javascript:x", status=400)["field"] == "address"


def test_the_page_downloads_a_backup_that_restores(wall, cli, monkeypatch):
    wall.call("POST", "pattern?name=pulsar")
    wall.call("PATCH", "state", {"brightness": 33, "time_zone": "Asia/Tokyo"})
    wall.call("POST", "reseed")
    (earlier,) = wall.call("GET", "boards")["boards"]
    png = base64.b64decode(wall.call("GET", f"thumbnail?id={earlier['id']}")["png"])
    assert np.count_nonzero(Image.open(io.BytesIO(png))) == 48
    Path("my.backup").write_bytes(wall.open("GET", "/api/backup").read())
    assert wall.token.encode() not in Path("my.backup").read_bytes()
    monkeypatch.setenv("STATE_DIRECTORY", "new")
    assert "2 boards" in cli("restore my.backup")
    assert 'time_zone = "Asia/Tokyo"' in cli("config")
    assert "brightness = 33" in cli("config")
    until = datetime.fromisoformat(earlier["until"]).astimezone(ZoneInfo("Asia/Tokyo"))
    assert f"{until:%Y-%m-%d %H}:" in cli("boards")


def test_the_time_zone_moves_the_night_and_the_colours(wall):
    assert Rig(night="clock", time_zone="Pacific/Auckland").wall.snapshot().darkness == 1
    assert Rig(night="clock", time_zone="UTC").wall.snapshot().darkness == 0
    tokyo, utc = Rig(time_zone="Asia/Tokyo"), Rig(NOON + 9 * 3600, time_zone="UTC")
    assert np.array_equal(tokyo.frame, utc.frame)
    wall.call("PATCH", "state", {"time_zone": "Asia/Kolkata"})
    assert wall.call("GET", "night")["utc_offset_hours"] == 5.5
    for name in [
        "Mars/Olympus",
        "../../etc/passwd",
        "/etc/localtime",
        "Europe",
        "",
        "zone.tab",
        "a/" * 999,
    ]:
        assert wall.call("PATCH", "state", {"time_zone": name}, status=400)["field"] == "time_zone"


def test_a_phones_older_name_for_a_zone_is_taken_where_the_system_has_none(start_wall, monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")
    wall = start_wall()
    wall.call("PATCH", "state", {"time_zone": "Asia/Calcutta"})
    assert wall.call("GET", "night")["utc_offset_hours"] == 5.5


def test_one_origin_may_frame_the_page(start_wall, cli):
    wall = start_wall("--web-frame-origin http://ha.local:8123")
    policy = wall.open("GET", "/").headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors http://ha.local:8123")
    for origin in ["*", "http://a; script-src *", "http://a/path", "ha.local"]:
        assert "one site" in cli(["run", "--web-frame-origin", origin], status=2)


def test_the_installed_address_serves_ipv4_and_ipv6(start_wall):
    port = free_port()
    start_wall(f"--web [::]:{port}")
    socket.create_connection(("127.0.0.1", port)).close()
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    socket.create_connection(("::1", port)).close()


def test_it_works_behind_nginx_and_its_login(wall, tool, tmp_path):
    temporary = " ".join(
        f"{kind}_temp_path tmp;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    )
    Path("users").write_text("me:{PLAIN}secret\n")
    Path("nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {temporary}
            server {{ listen 127.0.0.1:{(port := free_port())};
                auth_basic home; auth_basic_user_file users;
                location /life/ {{ proxy_pass http://127.0.0.1:{wall.port}/; }} }} }}""")
    command = [tool("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as nginx:
        try:
            while not Path("nginx.pid").exists():
                assert nginx.poll() is None
            login = {"Authorization": f"Basic {base64.b64encode(b'me:secret').decode()}"}
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=3)
            connection.request("GET", "/life/api/stream", headers=login | {"X-Token": wall.token})
            stream = connection.getresponse()
            assert any(line == b"event: frame\n" for line in stream)  # although it is paused
        finally:
            nginx.terminate()
