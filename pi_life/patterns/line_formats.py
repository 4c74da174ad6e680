"""This module reads the line-by-line pattern formats: plaintext, Life 1.05 and Life 1.06."""

import re

from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import (
    LINE_END,
    LINE_START,
    TWO_NUMBERS,
    PatternFile,
    blank_hash_comments,
    pieces,
    replaced,
    rule_in_comments,
    standard_spelling,
)
from pi_life.patterns.runs import (
    NEXT_BLOCK,
    NEXT_ROW,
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

_DEFAULT_ORIGIN = "0 0"

_105_DECLARATION = re.compile(rf"{LINE_START} (?: \#Life | \#P\b )", re.VERBOSE | re.IGNORECASE)
# A comment or, unlike in plaintext, an empty line.
_105_NOT_A_ROW = re.compile(rf"{LINE_START} (?: \# (?! [Pp] ) .* | (?= \n | \Z ) )", re.VERBOSE)
_BLOCK_LINE = re.compile(rf"{LINE_START} \#[Pp] [ \t]* (?P<origin> .* )", re.VERBOSE)
_BAD_BLOCK_LINE = re.compile(
    rf"""
    {LINE_START} \#[Pp]
    (?! (?: [ \t]++ {TWO_NUMBERS} )? {LINE_END} )    # neither "#P 3 -4" nor a bare "#P"
    .*
    """,
    re.VERBOSE,
)
_105_NOT_A_CELL = re.compile(r"[^.*Oo \t\n]")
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
    _check_plaintext(file)
    # A comment is not a row, but an empty line is.
    code = replaced(_COMMENT, "", file.text).encode().translate(_TO_CODE, delete=b" \t")
    cells, corner = cells_of(lambda: coded_runs(code))
    rule = standard_spelling(rule_in_comments(file))
    return Pattern(cells, rule, file.name(_NAME_COMMENT), corner)


def _check_plaintext(file: PatternFile) -> None:
    body = replaced(_COMMENT, "\n", file.text)  # so that each line keeps its number
    # Whatever is in no other format ends up here, so the message names them all.
    file.refuse_any(_NOT_A_CELL, body, "It does not look like a pattern for Life")
    if " " in body or "\t" in body:
        _refuse_unclear_spaces(file, body)


def _refuse_unclear_spaces(file: PatternFile, body: str) -> None:
    """Reject a pattern file whose spaces could mean either dead cells or mere padding."""
    unclear_row = re.compile(
        rf"""
        \n
        (?! {re.escape(file.first_indent)} \S*+ {LINE_END} )    # not the indent and then cells
        [ \t]*+ \S .*                                           # and not blank
        """,
        re.VERBOSE,
    )
    cause = "A space could be a dead cell or nothing, so write dead cells as dots"
    file.refuse_any(unclear_row, body, cause)


def is_life_105(file: PatternFile) -> bool:
    return file.find_comment(_105_DECLARATION) is not None


def read_life_105(file: PatternFile) -> Pattern:
    file.refuse_any(_BAD_BLOCK_LINE, file.text, "A #P line must give a column and a row")
    file.refuse_any(
        _105_NOT_A_CELL, blank_hash_comments(file.text), "It holds something that is not a cell"
    )
    origins = b"".join(map(_origins_in, pieces(file.text)))
    code = b"".join(map(_code_of, pieces(file.text)))
    code = code.replace(NEXT_BLOCK + NEXT_ROW, NEXT_BLOCK)  # the #P line is not a row
    cells, corner = cells_of(lambda: coded_runs(code, origins))
    return Pattern(cells, standard_spelling(rule_in_comments(file)), file.name(), corner)


def _origins_in(lines: str) -> bytes:
    """Return the origin of each Life 1.05 block, as lines of "column row"."""
    given = _BLOCK_LINE.findall(lines)
    return "".join([f"{origin or _DEFAULT_ORIGIN}\n" for origin in given]).encode()


def _code_of(lines: str) -> bytes:
    rows = _BLOCK_LINE.sub(NEXT_BLOCK.decode(), _105_NOT_A_ROW.sub("", lines))
    return rows.encode().translate(_105_TO_CODE, delete=b" \t")


def is_life_106(file: PatternFile) -> bool:
    return file.find_comment(_106_DECLARATION) is not None


def read_life_106(file: PatternFile) -> Pattern:
    body = blank_hash_comments(file.text)
    file.refuse_any(_106_BAD_LINE, body, "Each line must give a column and a row")
    cells, corner = cells_of(lambda: map(listed_runs, pieces(body)))
    return Pattern(cells, standard_spelling(rule_in_comments(file)), file.name(), corner)
