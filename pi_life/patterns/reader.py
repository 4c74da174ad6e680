"""Reads RLE, plaintext, Life 1.05 and Life 1.06, told apart by what is in the file."""

import os
import re
from pathlib import Path

from pi_life.errors import printable
from pi_life.patterns import life_105, life_106, plaintext, rle
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.pattern_file import LINE_START, LONGEST_NAME_CHARACTERS, PatternFile
from pi_life.patterns.runs import BoxError
from pi_life.patterns.unpacking import MOST_BYTES, unpacked

__all__ = ["MOST_BYTES", "Pattern", "PatternError", "name_of_file", "parse_pattern", "read_pattern"]

_MCELL_COMMENT = re.compile(rf"{LINE_START}#MCell", re.IGNORECASE)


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
    return parse_pattern(content, source, name_of_file(path))


def name_of_file(path: str | os.PathLike[str]) -> str:
    """Of "gun.rle" or "gun.rle.gz", "gun"."""
    file = Path(path)
    return Path(file.stem).stem if file.suffix.lower() == ".gz" else file.stem


def parse_pattern(content: bytes, source: str, name: str) -> Pattern:
    """`source` is for messages, and `name` for a pattern that gives none."""
    file = PatternFile(unpacked(content, source), source, name)
    if not file.first_data:
        file = PatternFile(rle.with_lost_line_breaks(file.text).encode(), source, name)
    _refuse_other_kinds_of_file(file)
    try:
        return _read_in_its_format(file)
    except BoxError as error:
        raise file.error(str(error)) from None


def _refuse_other_kinds_of_file(file: PatternFile) -> None:
    if "\0" in file.text:
        raise file.error("not a pattern: not UTF-8 text. If it is UTF-16, save it as UTF-8")
    if file.find_comment(_MCELL_COMMENT):
        raise file.error("an MCell file, which is not read here. Golly can save it as RLE", line=1)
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
