"""A wall in a process of its own, for the tests of the remotes."""

import http.client
import json
import os
import subprocess
import threading
import time
from pathlib import Path

from support import PI_LIFE, free_port

LONGEST_WAIT_SECONDS = 60


def wait_for(process, words):
    """Reads its log until the words come. A process that takes too long is killed."""
    seen, give_up = "", threading.Timer(LONGEST_WAIT_SECONDS, process.kill)
    give_up.start()
    try:
        while words not in seen:
            line = process.stderr.readline()
            assert line, f"it ended without saying {words!r}:\n{seen}"
            seen += line
    finally:
        give_up.cancel()
    return seen


def _is(value, wanted):
    return wanted(value) if callable(wanted) else value == wanted


class RunningWall:
    """Empty and paused, with the page on."""

    def __init__(self, options=""):
        self.port, self.log, self.options = free_port(), "", options.split()
        self.start()
        self.token = Path(os.environ["STATE_DIRECTORY"], "token").read_text().strip()
        self.link = f"http://wall.test:{self.port}/#{self.token}"

    def start(self):
        options = f"--display matrix --density 0 --paused --web 127.0.0.1:{self.port}"
        command = [*PI_LIFE, *options.split(), *self.options]
        self.process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        self.log += wait_for(self.process, "The page is on")

    def stop(self):
        self.process.terminate()
        self.log += self.process.communicate()[1]
        assert self.process.returncode == 0
        assert "Traceback" not in self.log, self.log
        assert self.token not in self.log

    def open(self, method, path, body=None, token=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        login = {"Authorization": f"Bearer {token or self.token}"} if token != "" else {}
        headers = login | dict(headers)
        connection.request(
            method, path, json.dumps(body) if isinstance(body, dict) else body, headers
        )
        return connection.getresponse()

    def call(self, method, path, body=None, status=200, token=None):
        with self.open(method, f"/api/{path}", body, token) as response:
            answer = response.read()
        assert response.status == status, answer
        return json.loads(answer) if "json" in response.headers["Content-Type"] else answer.decode()

    def until(self, **wanted):
        """Follows the stream until each key has that value, or passes that test."""
        give_up = time.monotonic() + 15
        with self.open("GET", "/api/stream") as stream:
            for line in stream:
                assert time.monotonic() < give_up, f"never saw {wanted}"
                state = json.loads(line[6:]) if line.startswith(b"data: {") else None
                if state and all(_is(state[key], value) for key, value in wanted.items()):
                    return state
        raise AssertionError("the stream ended")
