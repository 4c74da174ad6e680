import base64
import http.client
import io
import json
import os
import socket
import stat
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import remotes
from pi_life.remote.api import MOST_VIEWERS, Api
from pi_life.remote.link import COMMANDS_A_SECOND, Link, TooManyError
from pi_life.remote.web import MOST_BODY_BYTES, MOST_CONNECTIONS
from remotes import wait_for
from support import PI_LIFE, free_port

START = "from pi_life.__main__ import main; main()"


@pytest.fixture(scope="module")
def shared_wall(tmp_path_factory):
    """For tests that leave it as it was, since a start takes longer than they do."""
    folder = tmp_path_factory.mktemp("wall")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONFIGURATION_DIRECTORY", str(folder / "config"))
        patch.setenv("STATE_DIRECTORY", str(folder / "state"))
        patch.setenv("GPIOZERO_PIN_FACTORY", "mock")
        patch.delenv("NOTIFY_SOCKET", raising=False)
        wall = remotes.RunningWall("--display terminal --size 64x32")
    yield wall
    wall.stop()


def test_one_call_begins_a_bloom_and_a_tap_is_mirrored(wall):
    state = wall.call("POST", "bloom")
    assert (state["phase"], state["undo"]) == ("bloom", "reseed")
    wall.call("PATCH", "state", {"stamp": "block"})
    after = wall.call("POST", "stamp", {"x": 3, "y": 3})
    assert (after["phase"], after["population"]) == ("bloom", state["population"] + 4 * 4)


def test_with_no_config_nothing_listens(cli, standin, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    cli("run --display matrix --tick 0.001 --ticks 20")
    assert sorted(os.listdir("state")) == ["wall.db", "wall.lock", "wall.spare.db"]


def test_every_call_needs_the_token(shared_wall):
    wall = shared_wall
    for method, path, _ in Api(mock.Mock(), None).calls():
        for token in ("", "wrong", wall.token[:-1], "\xe9"):
            assert "knob" in wall.call(method, path, status=401, token=token)["error"]


def test_a_new_token_shuts_out_the_old_one_and_its_streams(wall, cli):
    assert stat.S_IMODE(os.stat("state/token").st_mode) == 0o600
    assert f"http://127.0.0.1:{wall.port}/#{wall.token}" in cli(
        f"remote --web 127.0.0.1:{wall.port}"
    )
    with wall.open("GET", "/api/stream") as stream:
        new = cli("remote --new-token").split()[0].partition("#")[2]
        give_up = time.monotonic() + 4
        for _ in stream:
            assert time.monotonic() < give_up, "the stream outlives its token"
    wall.call("GET", "state", status=401)
    assert wall.call("GET", "state", token=new)["width"] == 64


def test_a_change_is_answered_with_the_new_state(wall):
    state = wall.call("PATCH", "state", {"tick": 1, "palette": "Ember"})
    assert (state["tick"], state["palette"]) == (1.0, "ember")
    assert wall.call("GET", "state") == state


def test_a_bad_value_names_its_field_and_changes_nothing(shared_wall):
    wall = shared_wall
    before = wall.call("GET", "state")
    for field, value in [
        ("tick", 0), ("tick", "1"), ("tick", None), ("tick", 10**400), ("brightness", 1.5),
        ("on", 1), ("palette", "nope"), ("rule", "B0/S"), ("night", "sun"), ("night_end", "25:00"),
        ("stamp", "/etc/passwd"), ("pattern", "/etc/passwd"), ("web", "0.0.0.0:1"), ("tik", 1),
    ]:  # fmt: skip
        assert wall.call("PATCH", "state", {"paused": False, field: value}, 400)["field"] == field
    for field, tap in [("x", {"x": 64, "y": 0}), ("y", {"x": 1}), ("file", {"file": "a.rle"})]:
        assert wall.call("POST", "stamp", tap, 400)["field"] == field
    for body in ("[]", "{", b"\xff", '{"tick":' + "[" * 2000, " " * 5000):
        assert wall.call("PATCH", "state", body, 400)["error"]
    assert wall.call("GET", "state") == before


def test_stamps_patterns_and_the_board(wall):
    wall.call("PATCH", "state", {"stamp": "block"})
    assert wall.call("POST", "stamp", {"x": 1, "y": 1})["population"] == 4
    assert wall.call("POST", "pattern", "\ufeff3o!\r\n".encode())["population"] == 7
    assert wall.call("GET", "board.rle").endswith("T64,32\n2o$2o15$31b3o!\n")
    assert "99x1" in wall.call("POST", "pattern", "99o!", 400)["error"]
    assert "not look like a pattern" in wall.call("POST", "pattern", "/etc/passwd", 400)["error"]
    assert wall.call("POST", "reseed")["population"] == 0


def test_a_board_that_is_put_back_is_the_one_that_was_downloaded(wall):
    empty = wall.call("GET", "board.rle")
    wall.call("POST", "stamp", {"x": 63, "y": 0})
    wall.call("PATCH", "state", {"rule": "highlife", "edges": "dead"})
    assert wall.call("POST", "step")["generation"] == 1
    board = wall.call("GET", "board.rle")
    for text in (empty, board):
        assert wall.call("PUT", "board.rle", text)["undo"] == "load"
        assert wall.call("GET", "board.rle") == text
    wall.call("POST", "undo")
    assert wall.call("GET", "board.rle") == empty
    latest = wall.call("GET", "boards")["boards"][0]
    assert (latest["cause"], latest["generation"], latest["edges"]) == ("undo", 1, "dead")
    wall.call("POST", f"restore?id={latest['id']}")
    assert wall.call("GET", "board.rle") == board
    assert "no earlier board" in wall.call("POST", "restore?id=1", status=400)["error"]


def test_a_pattern_is_shown_alone_by_name_or_by_text(wall):
    before = wall.call("GET", "state")
    assert "nothing to undo" in wall.call("POST", "undo", status=409)["error"]
    state = wall.call("POST", "show?name=Gosper+Glider+Gun")
    assert (state["showing"], state["edges"], state["gardener"]) == (
        "gosper-glider-gun",
        "dead",
        False,
    )
    assert wall.call("POST", "show?name=gosper-glider-gun&edges=wrap")["edges"] == "wrap"
    state = wall.call("POST", "show", "#N Mine\nx = 3, y = 1, rule = B2/S\n3o!")
    assert (state["showing"], state["rule"], state["population"]) == ("Mine", "B2/S", 3)
    assert "no pattern called" in wall.call("POST", "show?name=/etc/passwd", status=400)["error"]
    assert wall.call("POST", "return") == before


def test_the_sightings_say_what_is_on_the_board_and_where(wall):
    wall.call("POST", "pattern", "2o$2o!")
    (block,) = wall.call("GET", "sightings")["now"]
    assert [block[key] for key in ("name", "apgcode", "x", "y")] == ["block", "xs4_33", 31, 15]


def first_lit_frame(wall):
    with wall.open("GET", "/api/stream") as stream:
        pictures = (line[6:] for line in stream if line.startswith(b"data: iVBOR"))
        frames = (np.array(Image.open(io.BytesIO(base64.b64decode(p)))) for p in pictures)
        return next(frame for frame in frames if frame.any())


def test_the_stream_has_the_frame(wall):
    wall.call("POST", "pattern", "o!")
    assert np.argwhere(first_lit_frame(wall)[..., 0] > 128).tolist() == [[16, 32]]


def test_the_page_is_readable_when_the_panel_is_all_but_dark(wall):
    wall.call("PATCH", "state", {"brightness": 1})
    wall.call("POST", "pattern", "o!")
    assert 20 <= first_lit_frame(wall).max() < 60


def test_requests_that_are_too_large_or_no_http(shared_wall):
    wall = shared_wall
    assert "256 KB" in wall.call("POST", "pattern", "o" * (MOST_BODY_BYTES + 1), 413)["error"]
    patch = (
        f"PATCH /api/state HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {wall.token}\r\n".encode()
    )
    for request, status in [
        (b"hello\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nContent-Length: lots\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 9000 + b"\r\n", 431),
        (b"POST /api/pattern HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n", 411),
        (b"GET / HTTP/1.1\r\nHost: a\r\nA: " + b"b" * 17_000 + b"\r\n\r\n", 431),
        (b"GET / HTTP/1.1\r\nHost: a\r\n" + (b"A: " + b"b" * 9000 + b"\r\n") * 2 + b"\r\n", 431),
        (patch + b"\r\n", 411),
        (patch + b'\r\n{"on": false}', 400),
        (patch + b"Content-Length: 2\r\nExpect: 100-continue\r\n\r\n", 100),
        (b"GET /../state/token HTTP/1.1\r\nHost: a\r\n\r\n", 404),
    ]:
        with socket.create_connection(("127.0.0.1", wall.port)) as connection:
            connection.sendall(request)
            assert int(connection.makefile("rb").readline().split()[1]) == status
    kept = http.client.HTTPConnection("127.0.0.1", wall.port, timeout=5)
    for padding, status in ((15_000, 200), (15_000, 200), (17_000, 431)):
        headers = {"Authorization": f"Bearer {wall.token}", "A": "b" * padding}
        kept.request("GET", "/api/state", headers=headers)
        response = kept.getresponse()
        assert (response.status, "error" in json.load(response)) == (status, status == 431)
    kept.close()


def test_an_idle_connection_and_a_body_that_never_comes_are_not_waited_for(start_wall, monkeypatch):
    quick = "import pi_life.remote.web as web; web._REQUEST_SECONDS = 0.2"
    monkeypatch.setattr(remotes, "PI_LIFE", [sys.executable, "-c", f"{quick}\n{START}"])
    wall = start_wall()
    head = f"POST /api/stamp HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {wall.token}\r\n"
    for request, answer in [(head, b""), (f"{head}Content-Length: 2\r\n\r\n", b"HTTP/1.1 408")]:
        with socket.create_connection(("127.0.0.1", wall.port), timeout=5) as connection:
            connection.sendall(request.encode())
            assert connection.recv(12) == answer


def test_viewers_and_connections_are_limited(wall):
    viewers = [wall.open("GET", "/api/stream") for _ in range(MOST_VIEWERS)]
    assert all(viewer.readline() for viewer in viewers)
    assert "viewers" in wall.call("GET", "stream", status=503)["error"]
    assert wall.call("PATCH", "state", {"tick": 3})["tick"] == 3
    idle = [socket.create_connection(("127.0.0.1", wall.port)) for _ in range(MOST_CONNECTIONS)]
    assert idle[0].recv(1) == b""
    for tick in range(1, 20):
        idle.append(socket.create_connection(("127.0.0.1", wall.port)))
        assert wall.call("PATCH", "state", {"tick": tick})["tick"] == tick
    assert any(b'"tick":19' in line for line in viewers[0])
    for connection in idle + viewers:
        connection.close()


def test_only_the_owners_own_requests_can_fill_it(wall):
    head = f"POST /api/stamp HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {wall.token}\r\n"
    busy = []
    for _ in range(MOST_CONNECTIONS):
        busy.append(socket.create_connection(("127.0.0.1", wall.port)))
        busy[-1].sendall(f"{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n".encode())
        assert busy[-1].recv(99).startswith(b"HTTP/1.1 100")
    assert "Too many connections" in wall.call("GET", "state", status=503)["error"]
    for connection in busy:
        connection.close()


def test_a_disk_that_is_full_at_the_first_start_does_not_stop_the_page_for_good(standin):
    os.makedirs("state/token")  # which cannot be read or written, either
    quick = "import pi_life.remote.web as web; web._RETRY_SECONDS = 0.01"
    options = ["--display=matrix", f"--web=127.0.0.1:{free_port()}"]
    command = [sys.executable, "-c", f"{quick}\n{START}", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as wall:
        wait_for(wall, "cannot write")
        os.rmdir("state/token")
        wait_for(wall, "The page is on")
        wall.terminate()
    assert os.path.isfile("state/token")


def test_the_night_is_told_in_the_walls_own_time(start_wall, monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    wall = start_wall()
    now = wall.call("GET", "night")
    assert (now["zone"], now["utc_offset_hours"], now["dims_at"]) == ("JST", 9, None)
    start, end = (f"{(int(now['time'][:2]) + hours) % 24:02}:30" for hours in (2, 5))
    wall.call("PATCH", "state", {"night": "clock", "night_start": start, "night_end": end})
    assert wall.call("GET", "night")["dims_at"] == start.replace(":30", ":10")


def test_the_rate_of_commands_is_limited(monkeypatch):
    link, now = Link(*[None] * 6), 100.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    link.spend(COMMANDS_A_SECOND)
    with pytest.raises(TooManyError):
        link.spend()
    now += 0.5
    link.spend(COMMANDS_A_SECOND // 2)


@pytest.mark.parametrize("call", ["POST reseed", "GET board.rle"])
def test_the_api_keeps_to_that_rate(start_wall, monkeypatch, call):
    slow = "import pi_life.remote.link as link; link.COMMANDS_A_SECOND = 0.001"
    monkeypatch.setattr(remotes, "PI_LIFE", [sys.executable, "-c", f"{slow}\n{START}"])
    assert "Too many commands" in start_wall().call(*call.split(), status=429)["error"]


def test_a_port_that_is_taken_does_not_stop_the_wall(shared_wall, standin):
    wall = shared_wall
    command = [*PI_LIFE, "--display=matrix", "--seed=1", f"--web=127.0.0.1:{wall.port}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as second:
        wait_for(second, "cannot listen")
        second.terminate()
        assert "Traceback" not in second.stderr.read()
    assert second.returncode == 0


def test_objects_near_a_place_leave_out_the_rest_of_the_board(wall):
    wall.call("POST", "pattern?name=pulsar")
    wall.call("PATCH", "state", {"stamp": "block"})
    wall.call("POST", "stamp", {"x": 0, "y": 0})
    for place, names in (("x=32&y=16", ["pulsar"]), ("x=62&y=30", ["block"]), ("x=12&y=9", [])):
        assert [found["name"] for found in wall.call("GET", f"objects?{place}")["now"]] == names
    assert wall.call("GET", "objects?x=64&y=0", status=400)["field"] == "x"


def test_a_large_boards_own_download_can_be_loaded(start_wall):
    wall = start_wall("--display terminal --size 1024x1024 --density 0.5 --seeding uniform")
    text = wall.call("GET", "board.rle")
    assert len(text) > 256 * 1024
    assert wall.call("PUT", "board.rle", text)["undo"] == "load"


def test_a_pattern_goes_to_a_clearing_or_is_offered_alone(wall):
    places = [wall.call("POST", "pattern?name=pulsar")["stamped_at"] for _ in range(3)]
    assert places[0] == {"x": 32, "y": 16}
    assert wall.call("GET", "state")["population"] == 3 * 48
    refusal = wall.call("POST", "pattern?name=pulsar", status=409)
    assert (refusal["offer"], list(refusal["roomiest"])) == ("show", ["x", "y"])
    assert wall.call("POST", "pattern?name=block&x=3&y=4")["stamped_at"] == {"x": 3, "y": 4}


def test_a_sighting_in_the_diary_is_shown_again(wall):
    wall.call("POST", "pattern", "5ob5o!")
    wall.call("PATCH", "state", {"gardener": False, "paused": False, "tick": 0.005})
    entry_id = wall.until(latest_sighting=bool)["latest_sighting"]
    wall.call("PATCH", "state", {"paused": True})
    (entry,) = wall.call("GET", "diary")["diary"]
    assert (entry["id"], entry["apgcode"][:4]) == (entry_id, "xp3_")
    state = wall.call("POST", f"show?sighting={entry_id}")
    assert state["showing"] == "pulsar"
    for _ in range(entry["generation"] - state["generation"]):
        wall.call("POST", "step")
    (now,) = wall.call("GET", "sightings")["now"]
    assert [now[key] for key in ("name", "x", "y")] == ["pulsar", entry["x"], entry["y"]]
    assert "no sighting" in wall.call("POST", "show?sighting=nope", status=400)["error"]
