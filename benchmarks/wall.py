"""The wall at 64x32 and default settings, with the stand-in driver and mock pins"""

import random
import time
from pathlib import Path

import psutil

from benchmarks.tools import Probed, table
from support import free_port

IDLE_SECONDS = 60


def measure(name, options):
    for saved in Path().glob("wall*.db"):
        saved.unlink()
    starts = []
    for _ in range(5):
        with Probed(options) as wall:
            starts.append(wall.first_frame)
    with Probed(options) as wall:
        process = psutil.Process(wall.process.pid)
        time.sleep(1)
        process.cpu_percent()
        time.sleep(IDLE_SECONDS)
        cpu, memory = process.cpu_percent(), process.memory_info().rss / 1e6
        presses = [time.sleep(random.random() / 5) or wall.ask("press") for _ in range(60)]
        assert min(presses) > 0, "a press did not show"
        return name, max(starts), cpu, memory, 1000 * max(presses), 500 - wall.ask("spin")


def main():
    walls = [("No remote", ""), ("Page on, no viewer", f"--web 127.0.0.1:{free_port()}")]
    walls += [
        ("Page and MQTT on", f"{walls[1][1]} --mqtt-host 127.0.0.1 --mqtt-port {free_port()}")
    ]
    head = ["", "First frame, s", "CPU, % of a core", "MB", "Press to panel, ms", "Detents lost"]
    table(head, (measure(name, f"--display matrix {options}") for name, options in walls))
