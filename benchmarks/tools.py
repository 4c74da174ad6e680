import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
import timeit

import numpy as np

from support import PI_LIFE


def table(head, rows):
    print(f"| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)
    print()


def _cell(value):
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def best(function, repeat=5):
    """Seconds."""
    return min(timeit.repeat(function, number=1, repeat=repeat))


def soup(size):
    width, height = map(int, size.split("x"))
    return np.random.default_rng().random((height, width)) < 0.4


def command(line):
    """Seconds that a command line takes."""
    return best(
        lambda: subprocess.run([*PI_LIFE, *line.split()], check=True, capture_output=True), 1
    )


class Probed:
    """`pi-life run` in a process of its own, with `probe.py` inside it."""

    def __init__(self, options):
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.probe", *options.split()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.first_frame = self.ask("first_frame") - self.started

    def ask(self, question):
        print(question, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline() or sys.exit(self.process.stderr.read()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.log = self.process.communicate()[1]


@contextlib.contextmanager
def virtual_screen():
    """Xvfb at 1920x1080, or failing that SDL's dummy screen."""
    if not shutil.which("Xvfb"):
        print("Xvfb is not installed, so these leave out the copy to the screen.\n")
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        yield
        return
    xvfb = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        try:
            yield
        finally:
            server.terminate()
