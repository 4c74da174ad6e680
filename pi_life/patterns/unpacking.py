"""Unpacks gzip, and names the other kinds of file that people take for a pattern."""

import zlib

from pi_life.patterns.pattern import PatternError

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
    b"%PDF": f"a PDF document. {_SAVE_AS_RLE}",
    b"{\\rtf": "a rich text document. Save it as plain text",
}


def unpacked(content: bytes, source: str) -> bytes:
    if content.startswith(_GZIP_START) and len(content) <= MOST_BYTES:
        content = _gunzipped(content, source)
    if len(content) > MOST_BYTES:
        raise PatternError(f"{source}: too large: the limit is {_MOST_MEGABYTES} MB, unpacked")
    for start, kind in _KINDS_BY_START.items():
        if content.startswith(start):
            raise PatternError(f"{source}: not a pattern: this is {kind}")
    return content


def _gunzipped(content: bytes, source: str) -> bytes:
    """No more than it takes to see that it is too large."""
    unzipper = zlib.decompressobj(_GZIP_WINDOW_BITS)
    try:
        text = unzipper.decompress(content, MOST_BYTES + 1)
    except zlib.error:
        raise PatternError(f"{source}: this gzip file is damaged") from None
    if len(text) <= MOST_BYTES and not unzipper.eof:
        raise PatternError(f"{source}: this gzip file is cut off")
    if unzipper.unused_data.strip(b"\0"):
        raise PatternError(f"{source}: this is several gzip files joined together. {_UNPACK_IT}")
    return text
