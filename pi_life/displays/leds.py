"""Draws a frame as a panel looks, for the window and for recordings."""

import os

import numpy as np

from pi_life.arrays import Bytes, Frame, Shape
from pi_life.errors import InputError
from pi_life.settings.model import Look

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    import pygame as pygame
except ImportError:
    raise InputError("The window and pictures need pygame-ce, which is not installed.") from None

_WITH_UNLIT = np.linspace(13, 255, 256).astype(np.uint8)  # an LED that is off catches some light
_ROUND_FROM = 4  # pixels; a smaller LED cannot look round
_BLOOM = 0.2
_BLOOM_FROM = 6  # pixels
_BLOOM_DETAIL = 5  # it is worked out at so many points a cell, at most


class Leds:
    def __init__(self, shape: Shape, cell: int, look: Look) -> None:
        height, width = shape
        self.size = width * cell, height * cell
        self._round = look == "leds" and cell >= _ROUND_FROM
        self._blooms = self._round and cell >= _BLOOM_FROM
        self._mask = _surface(np.tile(_led(cell) if self._round else _square(cell), (*shape, 1)))
        self._picture, self._bloom = self._mask.copy(), self._mask.copy()
        detail = min(cell, _BLOOM_DETAIL)
        self._bloom_size = width * detail, height * detail

    def draw(self, frame: Frame) -> pygame.Surface:
        cells = _surface(_WITH_UNLIT.take(frame) if self._round else frame)
        pygame.transform.scale(cells, self.size, self._picture)
        self._picture.blit(self._mask, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
        if self._blooms:
            # smoothscale puts its samples at the cells' corners; doubling first centres them.
            haze = pygame.transform.scale_by(_surface((frame * _BLOOM).astype(np.uint8)), 2)
            haze = pygame.transform.smoothscale(
                pygame.transform.box_blur(haze, 1), self._bloom_size
            )
            pygame.transform.scale(haze, self.size, self._bloom)
            self._picture.blit(self._bloom, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
        return self._picture

    def pixels(self, frame: Frame) -> Frame:
        pixels = np.frombuffer(pygame.image.tobytes(self.draw(frame), "RGB"), np.uint8)
        return pixels.reshape(self.size[1], self.size[0], 3)


def _surface(pixels: Frame) -> pygame.Surface:
    size = pixels.shape[1], pixels.shape[0]
    surface = pygame.Surface(size, depth=32)
    surface.blit(pygame.image.frombuffer(pixels.tobytes(), size, "RGB"), (0, 0))
    return surface


def _led(cell: int) -> Bytes:
    """A disc with a soft rim."""
    offsets = (np.arange(cell) + 0.5) / cell - 0.5
    distance = np.hypot(*np.meshgrid(offsets, offsets))
    light = np.clip((0.38 - distance) / max(1 / cell, 0.12) + 0.5, 0, 1)
    return np.dstack([np.rint(255 * light).astype(np.uint8)] * 3)


def _square(cell: int) -> Bytes:
    square = np.full((cell, cell, 3), 255, np.uint8)
    if cell > 1:
        square[-1] = square[:, -1] = 0
    return square
