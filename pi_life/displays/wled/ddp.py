"""A frame as packets of the Distributed Display Protocol."""

import struct
from collections.abc import Iterator

PORT = 4048
_MOST_PAYLOAD_BYTES = 1440  # 480 whole pixels
_HEADER = struct.Struct(">BBBBIH")  # flags, sequence, type, destination, offset, length
_VERSION_1, _PUSH = 0x40, 0x01
_NO_SEQUENCE = 0  # receivers disagree on how to count, and all take this
_RGB_8_BITS, _DEFAULT_DISPLAY = 0x0B, 1


def packets(pixels: bytes) -> Iterator[bytes]:
    for offset in range(0, len(pixels), _MOST_PAYLOAD_BYTES):
        payload = pixels[offset : offset + _MOST_PAYLOAD_BYTES]
        is_last = offset + len(payload) == len(pixels)
        flags = _VERSION_1 | _PUSH if is_last else _VERSION_1
        header = flags, _NO_SEQUENCE, _RGB_8_BITS, _DEFAULT_DISPLAY, offset, len(payload)
        yield _HEADER.pack(*header) + payload
