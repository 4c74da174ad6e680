"""The page's API under load: 20 viewers, one of them stalled, and 200 commands a second"""

import asyncio
import itertools
import json
import random
import socket
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.tools import Probed, table
from remotes import wait_for
from support import free_port

TICK, SECONDS = 0.1, 60


class Served(Probed):
    def __init__(self, options):
        self.port = free_port()
        super().__init__(f"--display matrix --web 127.0.0.1:{self.port} {options}")
        wait_for(self.process, "The page is on")
        self.token = Path("token").read_text().strip()

    def request(self, line, body=""):
        head = f"{line} HTTP/1.1\r\nHost: wall\r\nConnection: close\r\n"
        head += f"Authorization: Bearer {self.token}\r\n"
        return f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()

    async def call(self, line, body="", until=None):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        writer.write(self.request(line, body))
        try:
            status = await reader.readline()
            assert b" 200 " in status, status
            return await (reader.readuntil(until) if until else reader.read())
        finally:
            writer.close()

    async def tap(self):
        """Seconds from the request to the panel."""
        sent = time.monotonic()
        await self.call("POST /api/stamp", json.dumps({"x": random.randrange(16), "y": 9}))
        await asyncio.sleep(0.1)
        seconds = self.ask("last_stamp") - sent
        assert seconds > 0
        return seconds

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6


async def load(wall):
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    stalled.connect(("127.0.0.1", wall.port))
    stalled.send(wall.request("GET /api/stream"))
    viewers = [asyncio.create_task(wall.call("GET /api/stream")) for _ in range(19)]
    commands = itertools.cycle([
        ("PATCH /api/state", '{"brightness": 60}'), ("POST /api/stamp", "{}"),
        ("PATCH /api/state", '{"brightness": 90, "palette": "ember"}'),
        ("PATCH /api/state", '{"palette": "lineage"}'),
    ])  # fmt: skip
    start, memory = time.monotonic(), []
    async with asyncio.TaskGroup() as calls:
        for n in range(200 * SECONDS):
            await asyncio.sleep(start + n / 200 - time.monotonic())
            calls.create_task(wall.call(*next(commands)))
            if n % 200 == 0:
                memory.append(wall.megabytes())
    assert not any(viewer.done() for viewer in viewers)
    return start, memory


def main():
    with Served("") as wall:
        taps = [asyncio.run(wall.tap()) for _ in range(60)]
    with Served(f"--tick {TICK}") as wall:
        start, memory = asyncio.run(load(wall))
        ticks = np.array([tick for tick in wall.ask("tick_times") if tick > start])
    lateness = ticks - TICK * np.arange(len(ticks))
    head = [
        "Tap to panel, ms",
        "Worst delay of a tick, ms",
        "MB after 10 s",
        f"MB after {SECONDS} s",
    ]
    table(head, [[1000 * max(taps), 1000 * np.ptp(lateness), memory[10], memory[-1]]])
