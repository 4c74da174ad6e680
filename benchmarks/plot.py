"""Draws docs/gardener.png"""

import matplotlib.pyplot as plt
import numpy as np

from benchmarks import TESTS
from benchmarks.days import activity, flips
from benchmarks.gardener import recorded
from pi_life import evolve

TICKS_AN_HOUR = 1500


def main():
    figure, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(9, 4), layout="constrained")
    for plot, title, options in zip(
        axes, ["Left alone", "With the gardener"], ["--no-gardener", ""], strict=True
    ):
        day, _ = recorded("64x32 wrap", 1, options)
        hours = np.arange(len(day)) / TICKS_AN_HOUR
        plot.plot(hours[30:], activity(day), color="#3b6ea5", linewidth=0.3)
        plot.axhline(24, color="#888", linestyle="--", linewidth=0.8, label="lively above this")
        mirrored = np.any([(day == image).all(axis=(1, 2)) for image in flips(day, "wrap")], 0)
        plot.fill_between(hours, -35, 450, mirrored, color="#f3e3b5", linewidth=0, label="a bloom")
        stamps = [n for n in range(1, len(day)) if (evolve(day[n - 1]) != day[n]).any()]
        plot.plot(hours[stamps], [-18] * len(stamps), "^", color="#d9822b", label="a stamp")
        plot.set(xlim=(0, 24), ylim=(-35, 450), ylabel="cells changing", xticks=range(0, 25, 3))
        plot.set_title(title, loc="left")
        plot.spines[["top", "right"]].set_visible(False)
    axes[0].legend(frameon=False)
    axes[1].set_xlabel("hours, on 64x32 with seed 1")
    figure.savefig(TESTS.parent / "docs" / "gardener.png", dpi=100, metadata={"Software": None})
