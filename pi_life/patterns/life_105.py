"""Reads Life 1.05: blocks drawn in dots and stars, each placed by a line of `#P column row`."""

import re

import numpy as np

from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import LINE_END, LINE_START, TWO_NUMBERS, PatternFile
from pi_life.patterns.rule_text import rule_in_comments, standard_spelling
from pi_life.patterns.runs import NEXT_BLOCK, Numbers, cells_of, coded_runs, translation_to_code

_BLOCK_MARK = "\0"  # the reader has refused any file with a NUL of its own
_DEFAULT_ORIGIN = "0 0"

_DECLARATION = re.compile(rf"{LINE_START} (?: \#Life | \#P\b )", re.VERBOSE | re.IGNORECASE)
_COMMENT = re.compile(rf"{LINE_START} \# (?! [Pp] ) .*", re.VERBOSE)
_BLOCK_LINE = re.compile(rf"{LINE_START} \#[Pp] [ \t]* (?P<origin> .* )", re.VERBOSE)
_BAD_BLOCK_LINE = re.compile(
    rf"""
    {LINE_START} \#[Pp]
    (?! (?: [ \t]+ {TWO_NUMBERS} )? {LINE_END} )    # neither "#P 3 -4" nor a bare "#P"
    .*
    """,
    re.VERBOSE,
)
_NOT_A_CELL = re.compile(rf"[^.*Oo \t\n{_BLOCK_MARK}]")
_EMPTY_LINES = re.compile(rb"\n\n+")
_TO_CODE = translation_to_code(dead=b".", alive=b"*O", next_row=b"\n")


def is_declared(file: PatternFile) -> bool:
    return file.find_comment(_DECLARATION) is not None


def read(file: PatternFile) -> Pattern:
    file.refuse_any(_BAD_BLOCK_LINE, file.text, "not #P column row")
    body, origins = _mark_blocks(_COMMENT.sub("\n", file.text))
    file.refuse_any(_NOT_A_CELL, body, "not part of Life 1.05")
    code = _code_of(body)
    cells, corner = cells_of(lambda: coded_runs(code, origins))
    return Pattern(cells, standard_spelling(rule_in_comments(file)), file.name(), corner)


def _mark_blocks(text: str) -> tuple[str, Numbers]:
    """The text with a mark in place of each #P line, and each block's (column, row)."""
    parts = _BLOCK_LINE.split(text)  # drawing, origin, drawing, origin, ..., drawing
    drawings, given_origins = parts[0::2], parts[1::2]
    origins = [_DEFAULT_ORIGIN]  # for any rows above the first #P
    origins += [origin or _DEFAULT_ORIGIN for origin in given_origins]
    numbers = np.fromstring(" ".join(origins), np.int64, sep=" ")
    return f"\n{_BLOCK_MARK}".join(drawings), numbers.reshape(-1, 2)


def _code_of(body: str) -> bytes:
    mark = _BLOCK_MARK.encode()
    rows = body.encode().translate(None, delete=b" \t")
    rows = _EMPTY_LINES.sub(b"\n", rows)  # unlike in plaintext, an empty line is not a row
    rows = rows.replace(mark + b"\n", mark)  # nor is the #P line
    return rows.replace(mark, NEXT_BLOCK).translate(_TO_CODE)
