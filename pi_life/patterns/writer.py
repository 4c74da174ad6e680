"""Writes a board as RLE that Golly opens on the same grid."""

import re

import numpy as np

from pi_life.arrays import Cells
from pi_life.engine.rule import Edges, parse_rule


def rle_of(cells: Cells, rule: str, edges: Edges, generation: int) -> str:
    height, width = cells.shape
    grid = f"{'T' if edges == 'wrap' else 'P'}{width},{height}"
    letters = np.where(cells, ord("o"), ord("b")).astype(np.uint8)
    code = "$".join(row.tobytes().decode().rstrip("b") for row in letters).rstrip("$")
    code = re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", code) + "!"
    lines = re.findall(r".{0,69}\D", code)  # at most 70 wide, and never cut after a count
    header = f"x = {width}, y = {height}, rule = {parse_rule(rule)}:{grid}"
    return "\n".join([f"#C Generation {generation} of a pi-life wall.", header, *lines, ""])
