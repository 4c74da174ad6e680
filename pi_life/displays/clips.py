"""Write GIF and WebP clips. Pillow's own writers would hold every picture in memory at once."""

from collections.abc import Callable, Iterable
from typing import BinaryIO, NamedTuple, TypeAlias

import numpy as np
from PIL import GifImagePlugin, Image

from pi_life.grid import Frame
from pi_life.settings.forms import Colour

_UNCHANGED = 255  # the transparent colour
_LEAVE_IN_PLACE = 1
_GLIMPSE_MS = 200
_UNSEEN_IN_A_GLIMPSE, _UNSEEN = 10, 2  # levels of difference that are not worth storing
_WEBP_QUALITY = 50


class ClipFrame(NamedTuple):
    frame: Frame  # a pixel a cell
    background: Colour
    milliseconds: int


Camera: TypeAlias = Callable[[Frame, Colour], Frame]  # renders cells as pixels
ClipWriter: TypeAlias = Callable[[BinaryIO, Iterable[ClipFrame], Camera], None]


class _Reel(Image.Image):
    """An animated image that draws each frame only when the Pillow library asks for it."""

    def __init__(self, frames: list[ClipFrame], camera: Camera) -> None:
        super().__init__()
        self._frames, self._camera = frames, camera
        self.seek(0)

    def seek(self, frame: int) -> None:
        cells, background, _ = self._frames[frame]
        vars(self).update(vars(Image.fromarray(self._camera(cells, background))))
        self.n_frames = len(self._frames)


def write_webp(file: BinaryIO, frames: Iterable[ClipFrame], camera: Camera) -> None:
    frames = list(frames)
    durations = [frame.milliseconds for frame in frames]
    options = {"quality": _WEBP_QUALITY, "method": 2, "kmax": 0}
    _Reel(frames, camera).save(file, "WEBP", save_all=True, duration=durations, **options)


def write_gif(file: BinaryIO, frames: Iterable[ClipFrame], camera: Camera) -> None:
    """Write an animated GIF, storing only the pixels that change in each frame."""
    shown = None
    for cells, background, milliseconds in frames:
        pixels = camera(cells, background)
        if shown is None:
            blank = Image.new("P", (pixels.shape[1], pixels.shape[0]))
            file.writelines(GifImagePlugin.getheader(blank, info={"loop": 0})[0])
            shown = pixels ^ np.uint8(128)
        unseen = _UNSEEN_IN_A_GLIMPSE if milliseconds < _GLIMPSE_MS else _UNSEEN
        file.writelines(
            GifImagePlugin.getdata(
                _update(shown, pixels, unseen),
                duration=milliseconds,
                transparency=_UNCHANGED,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=True,
            )
        )
    file.write(b";")


def _update(shown: Frame, pixels: Frame, unseen: int) -> Image.Image:
    """Return a GIF frame of the pixels that differ from `shown`, and update `shown` to match."""
    differs = np.maximum(shown, pixels) - np.minimum(shown, pixels) > unseen
    differs[0, 0] = True  # a frame cannot be empty
    changed = np.flatnonzero(differs[..., 0] | differs[..., 1] | differs[..., 2])
    colours = pixels.reshape(-1, 3).take(changed, axis=0)
    shown.reshape(-1, 3)[changed] = colours
    # Median cut keeps the dark shades apart, and is several times quicker on coarser colours.
    coarser = Image.fromarray(colours[None] & np.uint8(0b11111100))
    reduced = coarser.quantize(_UNCHANGED, Image.Quantize.MEDIANCUT)
    numbers = np.full(pixels.shape[:2], _UNCHANGED, np.uint8)
    numbers.put(changed, np.asarray(reduced))
    image = Image.fromarray(numbers)
    image.putpalette(bytes(reduced.getpalette() or []).ljust(3 * 256, b"\0"))
    return image
