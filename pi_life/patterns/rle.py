"""This module reads and writes RLE: a header like `x = 3, y = 3`, then runs like `bo$2bo$3o!`."""

import re

import numpy as np

from pi_life.engine.rule import Edges, parse_rule
from pi_life.errors import printable
from pi_life.grid import Cells, Place
from pi_life.patterns.pattern import Pattern
from pi_life.patterns.pattern_file import (
    LINE_START,
    NUMBER,
    PatternFile,
    blank_hash_comments,
    rule_at_start_of,
    rule_in_comments,
    standard_spelling,
)
from pi_life.patterns.runs import cells_of, coded_runs, translation_to_code

_ANY_CASE = re.VERBOSE | re.IGNORECASE | re.ASCII

_HEADER_START = re.compile(r"x [ \t]* =", _ANY_CASE)
_HEADER_RULE = re.compile(r"rule [ \t]* = (?P<rule> .* )", _ANY_CASE)
_HEADER_SIZE = re.compile(
    rf"""
    \s*     x \s* = \s* (?P<width> {NUMBER} )
    [\s,]*  y \s* = \s* (?P<height> {NUMBER} )
    """,
    _ANY_CASE,
)
_NAME_COMMENT = re.compile(rf"{LINE_START} \#N [ ] (?P<name> .* )", _ANY_CASE)
_POSITION_COMMENT = re.compile(
    rf"""
    {LINE_START} \#CXRLE .*?                # "#CXRLE Gen=9 Pos=-1,-1"
    Pos [ ]* = [ ]* (?P<left> {NUMBER} ) , (?P<top> {NUMBER} )
    """,
    _ANY_CASE,
)

_GENERATION_COMMENT = re.compile(
    rf"{LINE_START}#C Generation (?P<generation>[0-9]{{1,18}}) of a pi-life wall"
)

_PLAIN_RUNS = re.compile(
    r"""
    [0-9boBO\s]* [$!]                       # runs up to the end of a row or of the pattern
    |
    [boBO\s]* [0-9] [0-9\s]* [boBO]         # or a run with a count,
    [0-9boBO\s]* $                          # and nothing but runs after it
    """,
    re.VERBOSE,
)
_PLAINTEXT_ROWS_THEN_A_COMMENT = re.compile(r"[Oo\s]* \n [ \t]* !", re.VERBOSE)

_GENERATIONS_RULE = re.compile(
    r"""
    [BS]? [0-8]* / [BS]? [0-8]* /           # "345/2/4" or "B2/S/C3"
    [CG]? (?! 0*2\b ) [0-9]+                # the number of states, unless it is 2
    [HV]?                                   # the neighbourhood
    """,
    _ANY_CASE,
)
_LARGER_THAN_LIFE_WITH_MANY_STATES = re.compile(
    r"""
    .* ,C (?! [0-2], ) [0-9]+ , .*          # "R5,C4,M1,...": C0, C1 and C2 all mean two states
    """,
    _ANY_CASE,
)
# Golly marks cells in further states under these, as in "B36/S23History:T64,32".
_MARKING_SUFFIX = re.compile(r"(?P<suffix> History | Super | Investigator ) (?= : | $ )", _ANY_CASE)
_RUNS_IN_THE_HEADER = re.compile(
    r"""
    (?<= [^\s=,] ) [ \t]++                  # after a value,
    (?= [0-9bB.]*+ (?: [oOA$!] ) [0-9boBO.A-X$]*+ (?: [\s!] | $ ) )   # a word that can only be runs
    """,
    re.VERBOSE,
)
_LONGEST_HEADER_CHARACTERS = 2000
_HEADER_IN_A_COMMENT = re.compile(r"[ \t] (?= x[ ]?=[ ]?[0-9]+,[ ]?y[ ]?= )", re.VERBOSE)

# Many states are written . A B ... X pA pB ..., and two as b o.
_STATE_PAST_A = re.compile("[B-X] | [p-y]A", re.VERBOSE)
_CAPITAL_THAT_IS_NO_CELL = re.compile("[C-NP-W]")
_NOT_TWO_STATE_RLE = re.compile(r"[^0-9bo.$ABOXYp-z \t\n\f\v]")
_TWO_STATES_TO_CODE = translation_to_code(dead=b".B", alive=b"AOXYpqrstuvwxyz")
_DEAD_AND_LIVE_STATES = {  # as Golly turns each into the plain rule
    "history": ("BDF", "ACE"),
    "super": ("BDFHJLNPRTVX", "ACEGIKMOQSUW"),  # and pA, the 25th
    "investigator": ("BCDEFGHIJKLMNOPQRST", "A"),
}
_SPACES = b" \t\n\f\v"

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


def has_header(file: PatternFile) -> bool:
    return _HEADER_START.match(file.first_data) is not None


def starts_with_runs(file: PatternFile) -> bool:
    """Return whether a file with no header is clearly RLE: it has a $, a ! or a count."""
    if _PLAINTEXT_ROWS_THEN_A_COMMENT.match(file.first_data):
        return False
    return _PLAIN_RUNS.match(file.first_data) is not None


def read(file: PatternFile) -> Pattern:
    header, body_start = _header_and_body_start(file)
    rule = _rule(file, header)
    code, has_end_mark = _code_in(file, body_start, rule)
    if not has_end_mark and _is_cut_off(code, header):
        cause = "It is cut off: it has no ! at its end, and fewer cells than its header says"
        raise file.error(cause, line=file.text.rstrip().count("\n"))
    rule, name = standard_spelling(_MARKING_SUFFIX.sub("", rule)), file.name(_NAME_COMMENT)
    saved_by_a_wall = file.find_comment(_GENERATION_COMMENT)
    generation = int(saved_by_a_wall["generation"]) if saved_by_a_wall else 0
    if saved_by_a_wall and not code:  # an empty board is a board too
        return Pattern(np.zeros((0, 0), bool), rule, name, generation=generation)
    cells, corner = cells_of(lambda: coded_runs(code))
    return Pattern(cells, rule, name, _from_centre(file, header, corner), generation)


def _code_in(file: PatternFile, body_start: int, rule: str) -> tuple[bytes, bool]:
    """Return an RLE file's cell data, reduced to dead and live, and whether it ends with a !."""
    body, end_mark = blank_hash_comments(file.text, body_start).partition("!")[:2]
    if marking := _MARKING_SUFFIX.search(rule):
        body = body.replace("pA", "A")
        dead, alive = _DEAD_AND_LIVE_STATES[marking["suffix"].lower()]
        not_rle = re.compile(rf"[^0-9bo.${dead}{alive} \t\n\f\v]")
        to_code = translation_to_code(f".{dead}".encode(), alive.encode())
    else:
        cause = f"It has more than two states (rule {printable(rule)})"
        file.refuse_any(_sign_of_a_third_state(body), body, cause, body_start)
        not_rle, to_code = _NOT_TWO_STATE_RLE, _TWO_STATES_TO_CODE
    file.refuse_any(not_rle, body, "It holds something that is not part of RLE", body_start)
    return body.encode().translate(to_code, delete=_SPACES), bool(end_mark)


def with_lost_line_breaks(text: str) -> str:
    """Restore the line breaks of an RLE file that was pasted as one long comment line."""
    comments, *rest = _HEADER_IN_A_COMMENT.split(text.removeprefix("\n"), maxsplit=1)
    return "\n".join([comments.replace(" #", "\n#"), *rest]) if rest else comments


def _is_cut_off(code: bytes, header: str) -> bool:
    """Return whether an RLE file that lacks its final ! seems to have been cut short."""
    size = _HEADER_SIZE.match(header)
    if code[-1:].isdigit():
        return True
    if not size:
        return False
    width, height = int(size["width"]), int(size["height"])
    if not code.strip(b"0123456789$"):
        return width * height > 0
    written, (top, _) = cells_of(lambda: coded_runs(code.replace(b"b", b"o")))
    ends_on_dead_cells = code.endswith(b"b") and written[-1].sum() < width
    return top + len(written) < height or written.shape[1] < width or bool(ends_on_dead_cells)


def _header_and_body_start(file: PatternFile) -> tuple[str, int]:
    """Return an RLE file's header line ("" if none), and the index where its cell data starts."""
    if not has_header(file):
        return "", file.data_start
    header_start = file.data_start + len("\n")
    header, _, _ = file.text[header_start:].partition("\n")
    if runs := _RUNS_IN_THE_HEADER.search(header, 0, _LONGEST_HEADER_CHARACTERS):
        header = header[: runs.start()]  # its line break was lost in a paste
    if "$" in header or header.rstrip().endswith(("o!", "A!")):
        raise file.error("The header runs into the cells. Put a line break after the rule")
    return header, header_start + len(header)


def _rule(file: PatternFile, header: str) -> str:
    found = _HEADER_RULE.search(header)
    header_rule = rule_at_start_of(found["rule"]) if found else ""
    rule = header_rule or rule_in_comments(file)
    spelling, _, _ = rule.partition(":")
    for many_states in (_GENERATIONS_RULE, _LARGER_THAN_LIFE_WITH_MANY_STATES):
        if many_states.fullmatch(spelling):
            raise file.error(f"The rule {printable(rule)} has more than two states")
    return rule


def _sign_of_a_third_state(body: str) -> re.Pattern[str]:
    """Return a regex that detects RLE pattern files with more cell states than dead and alive."""
    # B, O and X count as extra states only in a file that also uses . or A.
    if "." in body or "A" in body:
        return _STATE_PAST_A
    return _CAPITAL_THAT_IS_NO_CELL


def _from_centre(file: PatternFile, header: str, corner: Place) -> Place | None:
    """Return the pattern's offset from the board's centre, read from its file as Golly reads it."""
    position = file.find_comment(_POSITION_COMMENT)
    size = _HEADER_SIZE.match(header)
    if position:
        top, left = int(position["top"]), int(position["left"])
    elif size:
        height, width = int(size["height"]), int(size["width"])
        if height == 0 or width == 0:
            return None
        top, left = -(height // 2), -(width // 2)
    else:
        return None
    row, column = corner
    return top + row, left + column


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
    letters = np.where(cells, ord("o"), ord("b")).astype(np.uint8)
    rows = [row.tobytes().decode().rstrip("b") for row in letters]
    signs = "$".join(rows).rstrip("$")
    return _REPEATED_SIGN.sub(_count_and_sign, signs) + "!"


def _count_and_sign(run: re.Match[str]) -> str:
    signs = run[0]
    return f"{len(signs)}{signs[0]}"
