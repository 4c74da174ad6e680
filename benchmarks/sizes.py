"""The commonest jobs at four sizes: milliseconds"""

import asyncio
from pathlib import Path

from benchmarks.remote import Served
from benchmarks.tools import best, command, soup, table
from pi_life import census, evolve

PANELS = {
    "32x16": "--led-cols 32 --led-rows 16",
    "64x32": "",
    "256x128": "--led-rows 64 --led-chain 4 --led-parallel 2",
    "1728x192": "--led-rows 64 --led-chain 27 --led-parallel 3",  # ten times the cells
}


def seconds_by_job(size, panel):
    cells = soup(size)
    grown = evolve(cells, 200)
    record = "record out.npy --ticks 1000"
    seconds = {
        "Python: `evolve`, 1,000 generations": best(lambda: evolve(cells, 1000)),
        "Python: `census`": best(lambda: census(grown), 1),
        f"`{record}`": command(f"{record} --size {size}"),
    }
    for saved in Path().glob("wall*.db"):
        saved.unlink()
    with Served(panel) as wall:
        seconds["Panel: first frame"] = wall.first_frame
        seconds["Page: tap to panel"] = max(asyncio.run(wall.tap()) for _ in range(10))
    return seconds


def main():
    columns = [seconds_by_job(size, panel) for size, panel in PANELS.items()]
    rows = ([job, *(1000 * column[job] for column in columns)] for job in columns[0])
    table(["", *PANELS], rows)
