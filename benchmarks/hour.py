"""The running wall over a real hour, with the stand-in driver and mock pins, all side by side"""

import contextlib
import os
import time

import psutil

from benchmarks.tools import Probed, table
from pi_life.settings.palettes import BUILT_IN

WALLS = [("64x32", "mist"), *(("64x64", palette) for palette in BUILT_IN)]


def main():
    with contextlib.ExitStack() as running:
        processes = []
        for size, palette in WALLS:
            os.environ["STATE_DIRECTORY"] = os.path.abspath(f"{size}-{palette}")
            options = f"--display matrix --led-rows {size.partition('x')[2]} --palette {palette}"
            processes.append(psutil.Process(running.enter_context(Probed(options)).process.pid))
        for process in processes:
            process.cpu_percent()
        most_megabytes = [0] * len(WALLS)
        for _ in range(360):
            time.sleep(10)
            now = (process.memory_info().rss / 1e6 for process in processes)
            most_megabytes = list(map(max, most_megabytes, now))
        rows = zip(WALLS, processes, most_megabytes, strict=True)
        table(
            ["Board", "Palette", "CPU, % of a core", "Most MB"],
            ([*wall, process.cpu_percent(), megabytes] for wall, process, megabytes in rows),
        )
