"""Reads the formats with a line for each row or each cell: plaintext, Life 1.05 and Life 1.06."""

import re

import numpy as np

from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import (
    LINE_END,
    LINE_START,
    TWO_NUMBERS,
    PatternFile,
    blank_hash_comments,
    rule_in_comments,
    standard_spelling,
)
from pi_life.patterns.runs import (
    NEXT_BLOCK,
    Numbers,
    cells_of,
    coded_runs,
    listed_runs,
    translation_to_code,
)

_COMMENT = re.compile(rf"{LINE_START} [!#] .*", re.VERBOSE)
_NAME_COMMENT = re.compile(
    rf"{LINE_START} ! [ ]* Name [ ]* : (?P<name> .* )", re.VERBOSE | re.IGNORECASE
)
_NOT_A_CELL = re.compile(r"[^.*OoXx \t\n]")
_TO_CODE = translation_to_code(dead=b".", alive=b"*OXx", next_row=b"\n")

_BLOCK_MARK = "\0"  # the reader has refused any file with a NUL of its own
_DEFAULT_ORIGIN = "0 0"

_105_DECLARATION = re.compile(rf"{LINE_START} (?: \#Life | \#P\b )", re.VERBOSE | re.IGNORECASE)
_105_COMMENT = re.compile(rf"{LINE_START} \# (?! [Pp] ) .*", re.VERBOSE)
_BLOCK_LINE = re.compile(rf"{LINE_START} \#[Pp] [ \t]* (?P<origin> .* )", re.VERBOSE)
_BAD_BLOCK_LINE = re.compile(
    rf"""
    {LINE_START} \#[Pp]
    (?! (?: [ \t]+ {TWO_NUMBERS} )? {LINE_END} )    # neither "#P 3 -4" nor a bare "#P"
    .*
    """,
    re.VERBOSE,
)
_105_NOT_A_CELL = re.compile(rf"[^.*Oo \t\n{_BLOCK_MARK}]")
_EMPTY_LINES = re.compile(rb"\n\n+")
_105_TO_CODE = translation_to_code(dead=b".", alive=b"*O", next_row=b"\n")

_106_DECLARATION = re.compile(rf"{LINE_START} \#Life [ \t]* 1\.06", re.VERBOSE | re.IGNORECASE)
_106_BAD_LINE = re.compile(
    rf"""
    {LINE_START}
    (?! {TWO_NUMBERS} {LINE_END} )          # not a cell
    .+                                      # and not blank
    """,
    re.VERBOSE,
)


def read_plaintext(file: PatternFile) -> Pattern:
    # A comment is not a row, but an empty line is. Only for errors do comments keep their lines.
    body = _COMMENT.sub("\n", file.text)
    rows = _COMMENT.sub("", file.text)
    # Whatever is in no other format ends up here, so the message names them all.
    file.refuse_any(_NOT_A_CELL, body, "not a pattern in RLE, plaintext, Life 1.05 or Life 1.06")
    if " " in rows or "\t" in rows:
        _refuse_unclear_spaces(file, body)
    code = rows.encode().translate(_TO_CODE, delete=b" \t")
    cells, corner = cells_of(lambda: coded_runs(code))
    rule = standard_spelling(rule_in_comments(file))
    return Pattern(cells, rule, file.name(_NAME_COMMENT), corner)


def _refuse_unclear_spaces(file: PatternFile, body: str) -> None:
    """Spaces are clear only at the end of a row, or as an indent that every row has."""
    unclear_row = re.compile(
        rf"""
        \n
        (?! {re.escape(file.first_indent)} \S*+ {LINE_END} )    # not the indent and then cells
        [ \t]*+ \S .*                                           # and not blank
        """,
        re.VERBOSE,
    )
    cause = "a space could be a dead cell or nothing. Write dead cells as dots"
    file.refuse_any(unclear_row, body, cause)


def is_life_105(file: PatternFile) -> bool:
    return file.find_comment(_105_DECLARATION) is not None


def read_life_105(file: PatternFile) -> Pattern:
    file.refuse_any(_BAD_BLOCK_LINE, file.text, "not #P column row")
    body, origins = _mark_blocks(_105_COMMENT.sub("\n", file.text))
    file.refuse_any(_105_NOT_A_CELL, body, "not part of Life 1.05")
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
    return rows.replace(mark, NEXT_BLOCK).translate(_105_TO_CODE)


def is_life_106(file: PatternFile) -> bool:
    return file.find_comment(_106_DECLARATION) is not None


def read_life_106(file: PatternFile) -> Pattern:
    body = blank_hash_comments(file.text)
    file.refuse_any(_106_BAD_LINE, body, "not a column and a row, as Life 1.06 has")
    lines = body.encode()
    cells, corner = cells_of(lambda: listed_runs(lines))
    return Pattern(cells, standard_spelling(rule_in_comments(file)), file.name(), corner)
