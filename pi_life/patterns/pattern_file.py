"""A pattern file's text: its comments and rule, where its data starts, and errors by line."""

import io
import re

from pi_life.engine.rule import life_like
from pi_life.errors import printable
from pi_life.patterns.pattern import PatternError

LONGEST_NAME_CHARACTERS = 200
_LONGEST_QUOTE_CHARACTERS = 30
_SAMPLE_CHARACTERS = 4096  # enough to tell the formats apart
_DOS_END_OF_FILE = "\x1a"
_NO_BREAK_SPACE = "\xa0"

# Pieces for the formats' regular expressions. `*+` never backtracks, so long blanks stay cheap.
LINE_START = r"\n[ \t]*+"  # with any indent. A search for a newline is far quicker than for ^
LINE_END = r"[ \t]*+(?:\n|\Z)"
NUMBER = r"[-+]?[0-9]{1,12}"
TWO_NUMBERS = rf"{NUMBER}[ \t]+{NUMBER}"

_DATA_LINE = re.compile(rf"{LINE_START} [^\s#!]  # neither blank nor a comment", re.VERBOSE)
_HASH_COMMENT = re.compile(rf"{LINE_START} \# .*", re.VERBOSE)

_DEFAULT_RULE = "B3/S23"
_LONGEST_RULE_CHARACTERS = 2000

_RULE_COMMENT = re.compile(
    rf"""
    {LINE_START}
    (?:
        \#R [ \t]+                          # "#R 23/3"
        (?! [-+0-9]+ [ \t]+ [-+0-9] )       # but "#R 12 -7" is a position
      | ! [ ]* rule [ ]* :                  # "!Rule: B3/S23"
    )
    (?P<rule> .* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_KEY = re.compile(r"[,\s] [A-Za-z]+ \s* =  # as in ', fps ='", re.VERBOSE)


class PatternFile:
    def __init__(self, content: bytes, source: str, default_name: str) -> None:
        self._source = source
        self._default_name = default_name
        self.text = "\n" + _decode(content)  # so that LINE_START finds the first line too
        data_line = _DATA_LINE.search(self.text)
        # The index of the newline before the first line of data.
        self.data_start = data_line.start() if data_line else len(self.text)
        sample = self.text[self.data_start : self.data_start + _SAMPLE_CHARACTERS]
        self.first_data = sample.lstrip()
        self.first_indent = sample.removesuffix(self.first_data).removeprefix("\n")

    def find_comment(self, comment: re.Pattern[str]) -> re.Match[str] | None:
        """The first match above the data."""
        return comment.search(self.text, 0, self.data_start)

    def name(self, name_comment: re.Pattern[str] | None = None) -> str:
        """The name in such a comment, or else the default one, made safe to print."""
        found = self.find_comment(name_comment) if name_comment else None
        own_name = found["name"].strip() if found else ""
        return printable(own_name or self._default_name, LONGEST_NAME_CHARACTERS)

    def refuse_any(self, fault: re.Pattern[str], body: str, cause: str, start: int = 0) -> None:
        """Raise if `fault` is in `body`, which has the lines of `text` from index `start` on."""
        found = fault.search(body)
        if not found:
            return
        line = self.text.count("\n", 0, start) + body.count("\n", 0, found.start() + 1)
        quote = printable(found[0].lstrip("\n"), _LONGEST_QUOTE_CHARACTERS)
        raise self.error(f"{cause}: found '{quote}'", line)

    def error(self, cause: str, line: int | None = None) -> PatternError:
        """With no `line`, the error points at the first line of data."""
        if line is None:
            line = self.text.count("\n", 0, self.data_start + 1)
        return PatternError(f"{self._source}, line {line}: {cause}")


def blank_hash_comments(text: str) -> str:
    """Each line that starts with # is left empty, so that the others keep their numbers."""
    return _HASH_COMMENT.sub("\n", text)


def _decode(content: bytes) -> str:
    """The text, with every kind of line ending made a newline."""
    # Only comments can hold more than ASCII, so a letter that is not UTF-8 costs no cell.
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace").read()
    return text.rstrip(_DOS_END_OF_FILE + "\0").replace(_NO_BREAK_SPACE, " ")


def rule_in_comments(file: PatternFile) -> str:
    """The rule that a comment gives, or else Life."""
    comment = file.find_comment(_RULE_COMMENT)
    if not comment:
        return _DEFAULT_RULE
    return rule_at_start_of(comment["rule"].strip()) or _DEFAULT_RULE


def rule_at_start_of(text: str) -> str:
    """A rule may hold commas, so it ends only where the next key begins."""
    rule = _NEXT_KEY.split(text[:_LONGEST_RULE_CHARACTERS])[0]
    without_spaces = "".join(rule.split())
    return without_spaces.rstrip(",")


def standard_spelling(rule: str) -> str:
    """`23/36:T8,4` becomes `B36/S23:T8,4`. A rule that is not Life-like stays as it is."""
    spelling, colon, grid = rule.partition(":")
    return f"{life_like(spelling) or spelling}{colon}{grid}"
