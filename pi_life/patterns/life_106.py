"""Reads Life 1.06: a line of "column row" for each live cell."""

import re

from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import (
    LINE_END,
    LINE_START,
    TWO_NUMBERS,
    PatternFile,
    blank_hash_comments,
)
from pi_life.patterns.rule_text import rule_in_comments, standard_spelling
from pi_life.patterns.runs import cells_of, listed_runs

_DECLARATION = re.compile(rf"{LINE_START} \#Life [ \t]* 1\.06", re.VERBOSE | re.IGNORECASE)
_BAD_LINE = re.compile(
    rf"""
    {LINE_START}
    (?! {TWO_NUMBERS} {LINE_END} )          # not a cell
    .+                                      # and not blank
    """,
    re.VERBOSE,
)


def is_declared(file: PatternFile) -> bool:
    return file.find_comment(_DECLARATION) is not None


def read(file: PatternFile) -> Pattern:
    body = blank_hash_comments(file.text)
    file.refuse_any(_BAD_LINE, body, "not a column and a row, as Life 1.06 has")
    lines = body.encode()
    cells, corner = cells_of(lambda: listed_runs(lines))
    return Pattern(cells, standard_spelling(rule_in_comments(file)), file.name(), corner)
