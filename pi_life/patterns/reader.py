"""Reads RLE, plaintext, Life 1.05 and Life 1.06, told apart by what is in the file."""

import io
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pi_life.engine.rule import life_like
from pi_life.errors import printable
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.runs import BoxError, Runs, cells_of, coded_runs, listed_runs

MOST_BYTES = 8 * 2**20

_NUMBER = r"[-+]?[0-9]{1,12}"
_PAIR, _LINE_END = rf"{_NUMBER}[ \t]+{_NUMBER}", r"[ \t]*+(?:\n|\Z)"
# A Generations rule (345/2/4, B2/S/C3) or a Larger than Life rule (R5,C4,...) counts its states.
_MANY_STATES = r"(?i)[bs]?[0-8]*/[bs]?[0-8]*/[cg]?(?!0*2\b)[0-9]+[hv]?|.*,c(?![0-2],)[0-9]+,.*"
# With no header, only the plainest RLE is believed: it has a $, a ! or a count.
_BARE_RLE = r"[0-9boBO\s]*[$!]|[boBO\s]*[0-9][0-9\s]*[boBO][0-9boBO\s]*$"
_SPACES = b" \t\n\f\v"
_TWO_STATES = bytes.maketrans(b".BAOXYpqrstuvwxyz", b"bbooooooooooooooo")
_HISTORY_STATES = bytes.maketrans(b".BDFACE", b"bbbbooo")  # LifeHistory: odd states are alive
_DRAWING = bytes.maketrans(b".*OXx\n", b"boooo$")


def read_pattern(path: str | os.PathLike[str]) -> Pattern:
    """The pattern in a file, or a `PatternError` that names the file, the line and the cause."""
    source = printable(str(path), 200)
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PatternError(f"{source}: {getattr(error, 'strerror', error)}") from None
    return parse_pattern(content, source, Path(path).stem)


def parse_pattern(content: bytes, source: str, name: str) -> Pattern:
    """`source` is for messages, and `name` for a pattern that gives none."""
    if len(content) > MOST_BYTES:
        raise PatternError(f"{source}: too large: the limit is {MOST_BYTES >> 20} MB")
    # Only comments can hold more than ASCII, so a letter that is not UTF-8 costs no cell.
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()
    return _File(text.rstrip("\x1a\0").replace("\xa0", " "), source, name).read()


class _File:
    def __init__(self, text: str, source: str, name: str) -> None:
        # Every line follows a newline: patterns that start with one are far quicker than ^.
        self._text, self._source, self._name = "\n" + text, source, name
        first = re.search(r"\n[ \t]*+[^\s#!]", self._text)
        self._start = first.start() if first else len(self._text)  # of the first line of data
        self._top = self._text[self._start : self._start + 4096]

    def read(self) -> Pattern:
        top = self._top.lstrip()
        if "\0" in self._text:
            raise self._error("not a pattern: not UTF-8 text. If it is UTF-16, save it as UTF-8")
        if top.startswith("<"):
            raise self._error("not a pattern: this is a web page. Save the pattern's raw text")
        if top.upper().startswith("[M2]"):
            raise self._error("a macrocell file, which is not read here. Golly can save it as RLE")
        if re.match(r"(?i)x[ \t]*=", top):
            return self._rle(header=True)
        if self._comment(r"#life[ \t]*1\.06()") is not None:
            return self._life_106()
        rows_then_a_comment = re.match(r"[Oo\s]*\n[ \t]*!", top)
        if re.match(_BARE_RLE, top) and not rows_then_a_comment:
            return self._rle(header=False)
        if self._comment(r"(#life|#p\b)") is not None:
            return self._life_105()
        return self._plaintext()

    def _rle(self, header: bool) -> Pattern:
        line = self._text[self._start + 1 :].partition("\n")[0] if header else ""
        rule = re.search(r"(?i)rule[ \t]*=(.*)", line)
        spelling = (rule and self._rule_in(rule[1])) or self._rule_comment()
        if re.fullmatch(_MANY_STATES, spelling.partition(":")[0]):
            raise self._error(f"rule {printable(spelling)} has more than two states")
        history = spelling.lower().startswith("lifehistory")

        start = self._start + len(line) + header
        body = re.sub(r"\n[ \t]*#.*", "\n", self._text[start:]).partition("!")[0]
        if not history:
            # States are written . A B C..., so with no . or A in sight, B and O are just capitals.
            many = "[B-X]|[p-y]A" if "." in body or "A" in body else "[C-NP-W]"
            self._refuse(many, body, start, f"more than two states (rule {printable(spelling)})")
        letters = "A-F" if history else "ABOXYp-z"
        self._refuse(rf"[^0-9bo.${letters} \t\n\f\v]", body, start, "not part of RLE")
        code = body.encode().translate(_HISTORY_STATES if history else _TWO_STATES, _SPACES)

        spelling = re.sub("(?i)^lifehistory", "Life", spelling)
        pattern = self._pattern(partial(coded_runs, code), spelling, self._comment("#n (.*)"))
        return self._placed(pattern, line)

    def _placed(self, pattern: Pattern, header: str) -> Pattern:
        """Golly puts the corner where #CXRLE says, else it centres the box in the header."""
        position = self._comment(rf"#cxrle.*?pos *= *({_NUMBER},{_NUMBER})")
        size = re.match(rf"(?i)\s*x\s*=\s*({_NUMBER})[\s,]*y\s*=\s*({_NUMBER})", header)
        if position:
            left, top = map(int, position.split(","))
        elif size and int(size[1]) and int(size[2]):
            left, top = (-(int(side) // 2) for side in size.groups())
        else:
            return replace(pattern, from_centre=None)
        row, column = pattern.from_centre or (0, 0)
        return replace(pattern, from_centre=(top + row, left + column))

    def _life_106(self) -> Pattern:
        body = re.sub(r"\n[ \t]*#.*", "\n", self._text)
        not_a_pair = rf"\n[ \t]*+(?!{_PAIR}{_LINE_END}).+"
        self._refuse(not_a_pair, body, 0, "not a column and a row, as Life 1.06 has")
        return self._pattern(partial(listed_runs, body.encode()), self._rule_comment())

    def _life_105(self) -> Pattern:
        not_a_block = rf"\n[ \t]*+#[Pp](?!(?:[ \t]+{_PAIR})?{_LINE_END}).*"
        self._refuse(not_a_block, self._text, 0, "not #P column row")
        body = re.sub(r"\n[ \t]*+#(?![Pp]).*", "\n", self._text)
        pieces = re.split(r"\n[ \t]*+#[Pp][ \t]*(.*)", body)
        origins = " ".join(["0 0", *(pair or "0 0" for pair in pieces[1::2])])
        body = "\n\0".join(pieces[::2])  # NUL marks each block: no file that gets here has one
        self._refuse(r"[^.*Oo\0 \t\n]", body, 0, "not part of Life 1.05")
        rows = re.sub(rb"\n\n+", b"\n", body.encode().translate(None, b" \t"))
        code = rows.replace(b"\0\n", b"\0").replace(b"\0", b"@").translate(_DRAWING)
        runs = partial(coded_runs, code, np.fromstring(origins, np.int64, sep=" ").reshape(-1, 2))
        return self._pattern(runs, self._rule_comment())

    def _plaintext(self) -> Pattern:
        comment = re.compile(r"\n[ \t]*[!#].*")
        body = comment.sub("\n", self._text)
        cause = "not a pattern in RLE, plaintext, Life 1.05 or Life 1.06"
        self._refuse(r"[^.*OoXx \t\n]", body, 0, cause)
        rows = comment.sub("", self._text)
        if " " in rows or "\t" in rows:
            unclear = "a space could be a dead cell or nothing. Write dead cells as dots"
            indent = self._top[: len(self._top) - len(self._top.lstrip())]  # all rows may share it
            self._refuse(rf"\n(?!{indent[1:]}\S*+{_LINE_END})[ \t]*+\S.*", body, 0, unclear)
        code = rows.encode().translate(_DRAWING, b" \t")
        name = self._comment(r"! *name *:(.*)")
        return self._pattern(partial(coded_runs, code), self._rule_comment(), name)

    def _pattern(
        self, pieces: Callable[[], Iterator[Runs]], rule: str, name: str | None = None
    ) -> Pattern:
        try:
            cells, corner = cells_of(pieces)
        except BoxError as error:
            raise self._error(str(error)) from None
        spelling, colon, grid = rule.partition(":")
        rule = f"{life_like(spelling) or spelling}{colon}{grid}"
        return Pattern(cells, rule, printable(name or self._name, 200), corner)

    def _comment(self, shape: str) -> str | None:
        """What the group in `shape` matches, in the first such line above the cells."""
        found = re.compile(rf"\n[ \t]*+{shape}", re.IGNORECASE).search(self._text, 0, self._start)
        return found[1].strip() if found else None

    def _rule_comment(self) -> str:
        # "#R 12 -7" is a position in some files.
        rule = self._comment(r"(?:#r[ \t]+(?![-+0-9]+[ \t]+[-+0-9])|! *rule *:)(.*)")
        return self._rule_in(rule or "") or "B3/S23"

    @staticmethod
    def _rule_in(text: str) -> str:
        """A rule may hold commas, so it ends only where the next key begins."""
        rule = re.split(r"[,\s][A-Za-z]+\s*=", text[:2000])[0]
        return "".join(rule.split()).rstrip(",")

    def _refuse(self, fault: str, text: str, start: int, cause: str) -> None:
        """Raise if `fault` is in `text`, which has the lines of the file from `start` on."""
        if found := re.search(fault, text):
            line = self._text.count("\n", 0, start) + text.count("\n", 0, found.start() + 1)
            raise self._error(f"{cause}: found '{printable(found[0].lstrip(chr(10)), 30)}'", line)

    def _error(self, cause: str, line: int | None = None) -> PatternError:
        line = line or self._text.count("\n", 0, self._start + 1)
        return PatternError(f"{self._source}, line {line}: {cause}")
