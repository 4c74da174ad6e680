"""Writes a GIF frame by frame. Pillow's own writer would hold them all in memory."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from pi_life.grid import Frame

_UNCHANGED = 255  # the transparent colour
_LEAVE_IN_PLACE = 1
_SHORTEST_MS = 20  # browsers slow down anything quicker
_GLIMPSE_MS = 200
_UNSEEN_IN_A_GLIMPSE, _UNSEEN = 10, 2  # levels of difference that are not worth storing


def write_gif(file: BinaryIO, frames: Iterable[tuple[Frame, int]]) -> None:
    """Each frame comes with its milliseconds. Only the pixels that change are stored."""
    shown = None
    for pixels, milliseconds in frames:
        if shown is None:
            blank = Image.new("P", (pixels.shape[1], pixels.shape[0]))
            file.writelines(GifImagePlugin.getheader(blank, info={"loop": 0})[0])
            shown = pixels ^ np.uint8(128)
        unseen = _UNSEEN_IN_A_GLIMPSE if milliseconds < _GLIMPSE_MS else _UNSEEN
        file.writelines(
            GifImagePlugin.getdata(
                _update(shown, pixels, unseen),
                duration=max(milliseconds, _SHORTEST_MS),
                transparency=_UNCHANGED,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=True,
            )
        )
    file.write(b";")


def _update(shown: Frame, pixels: Frame, unseen: int) -> Image.Image:
    """The GIF frame that brings `shown` up to `pixels`. `shown` follows."""
    differs = np.maximum(shown, pixels) - np.minimum(shown, pixels) > unseen
    differs[0, 0] = True  # a frame cannot be empty
    changed = np.flatnonzero(differs[..., 0] | differs[..., 1] | differs[..., 2])
    colours = pixels.reshape(-1, 3).take(changed, axis=0)
    shown.reshape(-1, 3)[changed] = colours
    # Median cut keeps the dark shades apart, and is several times quicker on coarser colours.
    reduced = Image.fromarray(colours[None] & np.uint8(0b11111100)).quantize(_UNCHANGED)
    numbers = np.full(pixels.shape[:2], _UNCHANGED, np.uint8)
    numbers.put(changed, np.asarray(reduced))
    image = Image.fromarray(numbers)
    image.putpalette(bytes(reduced.getpalette() or []).ljust(3 * 256, b"\0"))
    return image
