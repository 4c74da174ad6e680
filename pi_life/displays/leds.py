"""Draw a frame so that it looks like an LED panel, for the window and for recordings."""

import os

import numpy as np

from pi_life.errors import InputError
from pi_life.grid import Bytes, Frame, Shape
from pi_life.settings.forms import Colour
from pi_life.settings.model import Look

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    import pygame as pygame
except ImportError:
    raise InputError("The window and pictures need pygame-ce, which is not installed.") from None

_UNLIT_LEVELS = 13  # on black, an LED that is off catches some light
_ROUND_FROM = 4  # pixels; a smaller LED cannot look round
_BLOOM = 0.2
_BLOOM_FROM = 6  # pixels
_BLOOM_DETAIL = 5  # the most samples across a cell at which the glow is computed


class Leds:
    def __init__(self, shape: Shape, cell: int, look: Look) -> None:
        height, width = shape
        self.size = width * cell, height * cell
        self._round = look == "leds" and cell >= _ROUND_FROM
        self._blooms = self._round and cell >= _BLOOM_FROM
        self._mask = _surface(np.tile(_led(cell) if self._round else _square(cell), (*shape, 1)))
        self._picture, self._bloom = self._mask.copy(), self._mask.copy()
        self._gaps, self._gaps_colour = self._mask.copy(), (0, 0, 0)
        detail = min(cell, _BLOOM_DETAIL)
        self._bloom_size = width * detail, height * detail

    def draw(self, frame: Frame, background: Colour) -> pygame.Surface:
        cells = frame
        if self._round and max(background) < _UNLIT_LEVELS:
            cells = np.linspace(_UNLIT_LEVELS - max(background), 255, 256, dtype="B").take(frame)
        pygame.transform.scale(_surface(cells), self.size, self._picture)
        self._picture.blit(self._mask, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
        if any(background):
            self._picture.blit(
                self._gaps_in(background), (0, 0), special_flags=pygame.BLEND_RGB_ADD
            )
        if self._blooms:
            self._add_bloom(frame, background)
        return self._picture

    def pixels(self, frame: Frame, background: Colour) -> Frame:
        pixels = np.frombuffer(pygame.image.tobytes(self.draw(frame, background), "RGB"), np.uint8)
        return pixels.reshape(self.size[1], self.size[0], 3)

    def _gaps_in(self, colour: Colour) -> pygame.Surface:
        """Return an image that has this colour in the gaps between the LEDs, and black on them."""
        if colour != self._gaps_colour:
            self._gaps_colour = colour
            self._bloom.fill(colour)
            self._bloom.blit(self._mask, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
            self._gaps.fill(colour)
            self._gaps.blit(self._bloom, (0, 0), special_flags=pygame.BLEND_RGB_SUB)
        return self._gaps

    def _add_bloom(self, frame: Frame, background: Colour) -> None:
        own_light = _surface(frame)
        own_light.fill(background, special_flags=pygame.BLEND_RGB_SUB)
        own_light.fill([round(255 * _BLOOM)] * 3, special_flags=pygame.BLEND_RGB_MULT)
        # smoothscale puts its samples at the cells' corners; doubling first centres them.
        haze = pygame.transform.box_blur(pygame.transform.scale_by(own_light, 2), 1)
        haze = pygame.transform.smoothscale(haze, self._bloom_size)
        pygame.transform.scale(haze, self.size, self._bloom)
        self._picture.blit(self._bloom, (0, 0), special_flags=pygame.BLEND_RGB_ADD)


def _surface(pixels: Frame) -> pygame.Surface:
    size = pixels.shape[1], pixels.shape[0]
    surface = pygame.Surface(size, depth=32)
    surface.blit(pygame.image.frombuffer(pixels.tobytes(), size, "RGB"), (0, 0))
    return surface


def _led(cell: int) -> Bytes:
    offsets = (np.arange(cell) + 0.5) / cell - 0.5
    distance = np.hypot(*np.meshgrid(offsets, offsets))
    light = np.clip((0.38 - distance) / max(1 / cell, 0.12) + 0.5, 0, 1)
    return np.dstack([np.rint(255 * light).astype(np.uint8)] * 3)


def _square(cell: int) -> Bytes:
    square = np.full((cell, cell, 3), 255, np.uint8)
    if cell > 1:
        square[-1] = square[:, -1] = 0
    return square
