"""This module finds a pattern file's comments, rule and data, and reports errors by line.

The file is held as one character a byte, since as Unicode one emoji would quadruple its size. It is
searched a piece at a time, since a long regular expression search would stall other threads.
"""

import codecs
import re
from collections.abc import Iterator

from pi_life.engine.rule import life_like
from pi_life.errors import printable
from pi_life.patterns.pattern import PatternError

LONGEST_NAME_CHARACTERS = 200
_LONGEST_QUOTE_CHARACTERS = 30
_MOST_READABLE_BYTES = 2000  # of a name, a rule or a quote
_SAMPLE_CHARACTERS = 4096  # enough to tell the formats apart
_PIECE_CHARACTERS = 32 * 1024
_DOS_END_OF_FILE = b"\x1a"
_NO_BREAK_SPACE = "\xa0".encode()

# Pieces for the formats' regular expressions. `*+` never backtracks, so long blanks stay cheap.
LINE_START = r"\n[ \t]*+"  # with any indent. A search for a newline is far quicker than for ^
LINE_END = r"[ \t]*+(?:\n|\Z)"
NUMBER = r"[-+]?[0-9]{1,12}"
TWO_NUMBERS = rf"{NUMBER}[ \t]+{NUMBER}"

_DATA_LINE = re.compile(rf"{LINE_START} [^\s#!]  # neither blank nor a comment", re.VERBOSE)
_HASH_COMMENT = re.compile(rf"{LINE_START} \# .*", re.VERBOSE)

_DEFAULT_RULE = "B3/S23"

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
        data_line = _search(_DATA_LINE, self.text, len(self.text))
        # The index of the newline before the first line of data.
        self.data_start = data_line.start() if data_line else len(self.text)
        sample = self.text[self.data_start : self.data_start + _SAMPLE_CHARACTERS]
        self.first_data = sample.lstrip()
        self.first_indent = sample.removesuffix(self.first_data).removeprefix("\n")

    def find_comment(self, comment: re.Pattern[str]) -> re.Match[str] | None:
        """Return the first match of `comment` above the pattern's data, or None."""
        return _search(comment, self.text, self.data_start)

    def name(self, name_comment: re.Pattern[str] | None = None) -> str:
        """Return the pattern's name from a comment, or else the default, made safe to print."""
        found = self.find_comment(name_comment) if name_comment else None
        own_name = _readable(found["name"]).strip() if found else ""
        return printable(own_name or self._default_name, LONGEST_NAME_CHARACTERS)

    def refuse_any(self, fault: re.Pattern[str], body: str, cause: str, start: int = 0) -> None:
        """Raise an error if regex `fault` matches `body`, the file's lines from index `start`."""
        found = _search(fault, body, len(body))
        if not found:
            return
        line = self.text.count("\n", 0, start) + body.count("\n", 0, found.start() + 1)
        quote = printable(_readable(found[0].lstrip("\n")), _LONGEST_QUOTE_CHARACTERS)
        raise self.error(f"{cause}. The trouble is '{quote}'", line)

    def error(self, cause: str, line: int | None = None) -> PatternError:
        """Return an error that points at `line`, or by default at the first line of data."""
        if line is None:
            line = self.text.count("\n", 0, self.data_start + 1)
        return PatternError(f"{self._source} cannot be read at line {line}. {cause}.")


def pieces(text: str, start: int = 0) -> Iterator[str]:
    """Yield the text in chunks of whole lines, each line with the newline before it."""
    return (text[first:end] for first, end in _spans(text, start, len(text)))


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        newline = text.find("\n", start + _PIECE_CHARACTERS, end)
        cut = end if newline < 0 else newline
        yield start, cut
        start = cut


def _search(wanted: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
    return next(filter(None, (wanted.search(text, *span) for span in _spans(text, 0, end))), None)


def replaced(unwanted: re.Pattern[str], replacement: str, text: str, start: int = 0) -> str:
    return "".join(unwanted.sub(replacement, piece) for piece in pieces(text, start))


def blank_hash_comments(text: str, start: int = 0) -> str:
    """Return the text with each # line emptied, so that the other lines keep their numbers."""
    return replaced(_HASH_COMMENT, "\n", text, start)


def _decode(content: bytes) -> str:
    content = content.removeprefix(codecs.BOM_UTF8).rstrip(_DOS_END_OF_FILE + b"\0")
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(_NO_BREAK_SPACE, b" ")
    return content.decode("latin-1")


def _readable(text: str) -> str:
    return text[:_MOST_READABLE_BYTES].encode("latin-1").decode(errors="replace")


def rule_in_comments(file: PatternFile) -> str:
    """Return the rule that a comment in the file gives, or else Life's rule."""
    comment = file.find_comment(_RULE_COMMENT)
    if not comment:
        return _DEFAULT_RULE
    return rule_at_start_of(comment["rule"].strip(" \t")) or _DEFAULT_RULE


def rule_at_start_of(text: str) -> str:
    """Extract the Life rule from the start of `text`, leaving out any `key = value` after it."""
    rule = _NEXT_KEY.split(_readable(text))[0]
    without_spaces = "".join(rule.split())
    return without_spaces.rstrip(",")


def standard_spelling(rule: str) -> str:
    """Return a rule in B/S form, such as `B36/S23:T8,4`, or unchanged if it is not Life-like."""
    spelling, colon, grid = rule.partition(":")
    return f"{life_like(spelling) or spelling}{colon}{grid}"
