"""This module reads RLE, plaintext, Life 1.05 and 1.06 files, gzipped or not, by their content."""

import os
import re
import zlib
from pathlib import Path

from pi_life.errors import printable
from pi_life.patterns import line_formats, rle
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.pattern_file import LINE_START, LONGEST_NAME_CHARACTERS, PatternFile
from pi_life.patterns.runs import BoxError

_MCELL_COMMENT = re.compile(rf"{LINE_START}#MCell", re.IGNORECASE)

_MOST_MEGABYTES = 8
MOST_BYTES = _MOST_MEGABYTES * 2**20

_GZIP_START = b"\x1f\x8b"
_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
_UNPACK_IT, _SAVE_AS_RLE = "Unpack it first", "Save the pattern as RLE"
_KINDS_BY_START = {
    b"PK\x03\x04": f"a zip archive. {_UNPACK_IT}",
    b"PK\x05\x06": "an empty zip archive",
    b"7z\xbc\xaf": f"a 7z archive. {_UNPACK_IT}",
    b"Rar!\x1a": f"a RAR archive. {_UNPACK_IT}",
    b"\xfd7zXZ": f"an xz file. {_UNPACK_IT}",
    b"BZh": f"a bzip2 file. {_UNPACK_IT}",
    _GZIP_START: f"gzip inside gzip. {_UNPACK_IT}",
    b"\x89PNG": f"a PNG picture. {_SAVE_AS_RLE}",
    b"\xff\xd8\xff": f"a JPEG picture. {_SAVE_AS_RLE}",
    b"GIF8": f"a GIF picture. {_SAVE_AS_RLE}",
    b"SQLite format 3": "a database. If it is a wall's backup, use 'pi-life restore'",
    b"%PDF": f"a PDF document. {_SAVE_AS_RLE}",
    b"{\\rtf": "a rich text document. Save it as plain text",
}


def read_file(path: str | os.PathLike[str]) -> Pattern:
    """Return the pattern in a file. Raise PatternError with the file, the line and the cause."""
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
    """Return a file's name without its suffixes: "gun" for "gun.rle" or "gun.rle.gz"."""
    file = Path(path)
    return Path(file.stem).stem if file.suffix.lower() == ".gz" else file.stem


def parse_pattern(content: bytes, source: str, name: str) -> Pattern:
    """Parse a file's bytes. Errors name `source`, and `name` is used if the file gives none."""
    file = PatternFile(unpacked(content, source), source, name)
    if not file.first_data:
        file = PatternFile(rle.with_lost_line_breaks(file.text).encode("latin-1"), source, name)
    _refuse_other_kinds_of_file(file)
    try:
        return _read_in_its_format(file)
    except BoxError as error:
        raise file.error(str(error)) from None


def _refuse_other_kinds_of_file(file: PatternFile) -> None:
    if "\0" in file.text:
        raise file.error("It is not plain text. If it is UTF-16, save it as UTF-8")
    if file.find_comment(_MCELL_COMMENT):
        raise file.error("It is an MCell file. Golly can save it as RLE", line=1)
    if file.first_data.startswith("<"):
        raise file.error("It is a web page, and not a pattern. Save the pattern's raw text")
    if file.first_data.upper().startswith("[M2]"):
        raise file.error("It is a macrocell file. Golly can save it as RLE")


def _read_in_its_format(file: PatternFile) -> Pattern:
    # The order matters: some RLE files carry a "#Life 1.05" line.
    if rle.has_header(file):
        return rle.read(file)
    if line_formats.is_life_106(file):
        return line_formats.read_life_106(file)
    if rle.starts_with_runs(file):
        return rle.read(file)
    if line_formats.is_life_105(file):
        return line_formats.read_life_105(file)
    return line_formats.read_plaintext(file)


def unpacked(content: bytes, source: str) -> bytes:
    if content.startswith(_GZIP_START) and len(content) <= MOST_BYTES:
        content = _gunzipped(content, source)
    if len(content) > MOST_BYTES:
        raise PatternError(f"{source} is too large. The limit is {_MOST_MEGABYTES} MB, unpacked.")
    for start, kind in _KINDS_BY_START.items():
        if content.startswith(start):
            raise PatternError(f"{source} is not a pattern. It is {kind}.")
    return content


def _gunzipped(content: bytes, source: str) -> bytes:
    """Decompress gzip data, stopping as soon as it is known to be over the size limit."""
    unzipper = zlib.decompressobj(_GZIP_WINDOW_BITS)
    try:
        text = unzipper.decompress(content, MOST_BYTES + 1)
    except zlib.error:
        raise PatternError(f"{source} is a gzip file that is damaged.") from None
    if len(text) <= MOST_BYTES and not unzipper.eof:
        raise PatternError(f"{source} is a gzip file that is cut off.")
    if unzipper.unused_data.strip(b"\0"):
        raise PatternError(f"{source} is several gzip files joined together. {_UNPACK_IT}.")
    return text
