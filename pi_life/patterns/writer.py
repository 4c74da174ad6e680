"""Writes a board as RLE that Golly opens on the same grid."""

import re

import numpy as np

from pi_life.arrays import Cells
from pi_life.engine.rule import Edges, parse_rule

_LONGEST_LINE_CHARACTERS = 70
_GRID_LETTERS = {"wrap": "T", "dead": "P"}  # torus and plane

_REPEATED_SIGN = re.compile(r"(?P<sign> . ) (?P=sign)+", re.VERBOSE)
_LINE = re.compile(
    rf"""
    .{{0,{_LONGEST_LINE_CHARACTERS - 1}}}   # as much as fits
    \D                                      # up to a sign, so that it stays with its count
    """,
    re.VERBOSE,
)


def rle_of(cells: Cells, rule: str, edges: Edges, generation: int) -> str:
    height, width = cells.shape
    grid = f"{_GRID_LETTERS[edges]}{width},{height}"
    lines = [
        f"#C Generation {generation} of a pi-life wall.",
        f"x = {width}, y = {height}, rule = {parse_rule(rule)}:{grid}",
        *_LINE.findall(_code_of(cells)),
    ]
    return "\n".join(lines) + "\n"


def _code_of(cells: Cells) -> str:
    """Such as `bo$2bo$3o!`. Dead cells at the end of a row, and empty last rows, are left out."""
    letters = np.where(cells, ord("o"), ord("b")).astype(np.uint8)
    rows = [row.tobytes().decode().rstrip("b") for row in letters]
    signs = "$".join(rows).rstrip("$")
    return _REPEATED_SIGN.sub(_count_and_sign, signs) + "!"


def _count_and_sign(run: re.Match[str]) -> str:
    signs = run[0]
    return f"{len(signs)}{signs[0]}"
