"""Writes a GIF frame by frame. Pillow's own writer would hold them all in memory."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from pi_life.arrays import Frame

_UNCHANGED = 255  # the transparent colour
_LEAVE_IN_PLACE = 1
_SHORTEST_MS = 20  # browsers slow down anything quicker


def write_gif(file: BinaryIO, frames: Iterable[tuple[Frame, int]]) -> None:
    """Each frame comes with its milliseconds. Only the pixels that change are stored."""
    shown = None
    for pixels, milliseconds in frames:
        differs = np.ones_like(pixels, bool) if shown is None else pixels != shown
        changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
        changed[0, 0] = True  # a frame cannot be empty
        colours = Image.fromarray(pixels[changed][None]).quantize(_UNCHANGED)
        numbers = np.full(changed.shape, _UNCHANGED, np.uint8)
        numbers[changed] = np.asarray(colours)[0]
        image = Image.fromarray(numbers)
        image.putpalette(bytes(colours.getpalette() or []).ljust(3 * 256, b"\0"))
        if shown is None:
            file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0])
        file.writelines(
            GifImagePlugin.getdata(
                image,
                duration=max(milliseconds, _SHORTEST_MS),
                transparency=_UNCHANGED,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=True,
            )
        )
        shown = pixels
    file.write(b";")
