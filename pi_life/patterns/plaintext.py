"""Reads plaintext (.cells): a line for each row, with `.` for dead and `O` for alive."""

import re

from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import LINE_END, LINE_START, PatternFile
from pi_life.patterns.rule_text import rule_in_comments, standard_spelling
from pi_life.patterns.runs import cells_of, coded_runs, translation_to_code

_COMMENT = re.compile(rf"{LINE_START} [!#] .*", re.VERBOSE)
_NAME_COMMENT = re.compile(
    rf"{LINE_START} ! [ ]* Name [ ]* : (?P<name> .* )", re.VERBOSE | re.IGNORECASE
)
_NOT_A_CELL = re.compile(r"[^.*OoXx \t\n]")
_TO_CODE = translation_to_code(dead=b".", alive=b"*OXx", next_row=b"\n")


def read(file: PatternFile) -> Pattern:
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
