"""Every interface at four sizes: milliseconds"""

import asyncio
import socket
import time
from pathlib import Path

import numpy as np

from benchmarks.remote import Served
from benchmarks.tools import Probed, best, command, soup, table, virtual_screen
from benchmarks.window import frame_rate
from pi_life import census, evolve, read_pattern
from pi_life.displays.wled import PORT
from pi_life.patterns.rle import rle_of

PANELS = {
    "32x16": "--led-cols 32 --led-rows 16",
    "64x32": "",
    "256x128": "--led-rows 64 --led-chain 4 --led-parallel 2",
    "1728x192": "--led-rows 64 --led-chain 27 --led-parallel 3",  # ten times the cells
}


def python(size):
    cells = soup(size)
    stack, grown = np.array([soup(size) for _ in range(64)]), evolve(cells, 200)
    Path("soup.rle").write_text(rle_of(cells, "life", "wrap", 0))
    yield "Python: `evolve`, 1 generation", best(lambda: evolve(cells))
    yield "Python: `evolve`, 1,000", best(lambda: evolve(cells, 1000))
    yield "Python: `evolve`, 64 boards by 100", best(lambda: evolve(stack, 100))
    yield "Python: `census`", best(lambda: census(grown), 1)
    yield "Python: `read_pattern` of a full board", best(lambda: read_pattern("soup.rle"))


def command_line(size):
    yield "`patterns FILE`", command("patterns soup.rle")
    for out in ["npy --ticks 1000", "png --ticks 1", "gif --ticks 10 --palette aurora"]:
        yield f"`record out.{out}`", command(f"record out.{out} --size {size}")
    line = f"--display terminal --size {size} --seed 1 --tick 0.001 --ticks 100"
    yield "`run` in the terminal, 100 ticks", command(line)


def displays(size):
    with Probed(f"--display window --seed 1 --size {size}") as wall:
        yield "Window: first frame", wall.first_frame
    flat_out = frame_rate(f"--size {size} --palette aurora", 0.001)
    yield "Window: a frame of `aurora`, flat out", 1 / flat_out
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", PORT))
        with Probed(f"--display wled --wled-host 127.0.0.1:{PORT} --seed 1 --size {size}") as wall:
            receiver.recv(2000)
            yield "WLED: first packet", time.monotonic() - wall.started


def page(panel):
    for saved in Path().glob("state*"):
        saved.unlink()
    with Served(panel) as wall:
        yield "Panel: first frame", wall.first_frame
        yield "Page: tap to panel", max(asyncio.run(wall.tap()) for _ in range(10))

        def timed(name, *call):
            time.sleep(0.15)  # under the limit on commands
            return f"Page: {name}", best(lambda: asyncio.run(wall.call(*call)), 1)

        yield timed("first picture", "GET /api/stream", "", b"event: frame")
        yield timed("change to `aurora`", "PATCH /api/state", '{"palette": "aurora"}')
        yield timed("field guide", "GET /api/guide")
        yield timed("pointing", "GET /api/objects?x=9&y=9")
        yield "API: `sightings`, the whole board", timed("", "GET /api/sightings")[1]
        yield timed("gallery", "GET /api/patterns")
        yield timed("night", "GET /api/night")
        yield timed("step", "POST /api/step")
        yield timed("watch alone", "POST /api/show?name=pulsar")
        yield timed("back to the wall", "POST /api/return")
        yield timed("download", "GET /api/board.rle")
        yield timed("new seeding", "POST /api/reseed")
        yield timed("undo", "POST /api/undo")
        yield timed("load", "PUT /api/board.rle", "bo$2bo$3o!")
        earlier = asyncio.run(wall.call("GET /api/boards")).split(b'"id":"')[1].split(b'"')[0]
        yield timed("restore", f"POST /api/restore?id={earlier.decode()}")
    for name in ("boards", "sightings"):
        yield f"`{name}`", command(name)


def main():
    with virtual_screen():
        columns = [
            dict([*python(size), *command_line(size), *displays(size), *page(panel)])
            for size, panel in PANELS.items()
        ]
    table(["", *PANELS], ([name, *(1000 * c[name] for c in columns)] for name in columns[0]))
