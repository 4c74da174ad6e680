"""Reads RLE, plaintext, Life 1.05 and Life 1.06, told apart by what is in the file."""

import os
from pathlib import Path

from pi_life.errors import printable
from pi_life.patterns import life_105, life_106, plaintext, rle
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.pattern_file import LONGEST_NAME_CHARACTERS, PatternFile
from pi_life.patterns.runs import BoxError

__all__ = ["MOST_BYTES", "Pattern", "PatternError", "parse_pattern", "read_pattern"]

_MOST_MEGABYTES = 8
MOST_BYTES = _MOST_MEGABYTES * 2**20


def read_pattern(path: str | os.PathLike[str]) -> Pattern:
    """The pattern in a file, or a `PatternError` that names the file, the line and the cause."""
    source = printable(str(path), LONGEST_NAME_CHARACTERS)
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise PatternError(f"{source}: {error.strerror}") from None
    except ValueError as error:  # the path has a NUL in it
        raise PatternError(f"{source}: {error}") from None
    return parse_pattern(content, source, Path(path).stem)


def parse_pattern(content: bytes, source: str, name: str) -> Pattern:
    """`source` is for messages, and `name` for a pattern that gives none."""
    if len(content) > MOST_BYTES:
        raise PatternError(f"{source}: too large: the limit is {_MOST_MEGABYTES} MB")
    file = PatternFile(content, source, name)
    _refuse_other_kinds_of_file(file)
    try:
        return _read_in_its_format(file)
    except BoxError as error:
        raise file.error(str(error)) from None


def _refuse_other_kinds_of_file(file: PatternFile) -> None:
    if "\0" in file.text:
        raise file.error("not a pattern: not UTF-8 text. If it is UTF-16, save it as UTF-8")
    if file.first_data.startswith("<"):
        raise file.error("not a pattern: this is a web page. Save the pattern's raw text")
    if file.first_data.upper().startswith("[M2]"):
        raise file.error("a macrocell file, which is not read here. Golly can save it as RLE")


def _read_in_its_format(file: PatternFile) -> Pattern:
    # The order matters: some RLE files carry a "#Life 1.05" line.
    if rle.has_header(file):
        return rle.read(file)
    if life_106.is_declared(file):
        return life_106.read(file)
    if rle.starts_with_runs(file):
        return rle.read(file)
    if life_105.is_declared(file):
        return life_105.read(file)
    return plaintext.read(file)
