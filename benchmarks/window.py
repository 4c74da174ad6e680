"""The window under Xvfb: frames a second"""

import time

import numpy as np

from benchmarks.tools import Probed, table, virtual_screen

WINDOWS = [
    "--size 100x100",
    "--fit --fullscreen",
    "--fit --fullscreen --palette aurora --cell-size 4",
]


def frame_rate(options, tick):
    """While the picture moves."""
    with Probed(f"--display window --seed 1 --tick {tick} {options}") as wall:
        time.sleep(5)
        gaps = np.diff(wall.ask("frame_times")[10:])
    return 1 / gaps[gaps < 0.2].mean()


def main():
    with virtual_screen():
        rows = (
            [f"`{o}`", *(frame_rate(o, tick) for tick in (2.4, 1 / 60, 0.001))] for o in WINDOWS
        )
        table(["Window", "In a fade", "At the knob's fastest", "At `--tick 0.001`"], rows)
