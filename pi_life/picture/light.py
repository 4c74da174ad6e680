"""Apply the brightness and the warm tint of night to colours, to suit the display."""

from dataclasses import dataclass

import numpy as np

from pi_life.displays.curve import Curve
from pi_life.grid import Bytes
from pi_life.picture.oklab import Colours
from pi_life.settings.model import NightSettings, PictureSettings

_WARM = np.array([1.0, 0.8, 0.55])
_WOKEN_PERCENT = 40  # kind to eyes that are used to the dark

# On a screen, the lowest levels are squeezed into a range that can still be seen.
_SCREEN_DIMMEST_LEVEL, _SCREEN_TRUE_FROM_LEVEL = 0.18, 0.3
_SCREEN_CONTRAST_LEVELS = 28  # of 255: 20 to be seen, plus what drawing cells as LEDs loses


@dataclass(frozen=True)
class Light:
    level: float  # 0 to 1
    warmth: float  # 0 to 1
    woken: bool = False

    @classmethod
    def of(
        cls, picture: PictureSettings, night: NightSettings, darkness: float, woken: bool
    ) -> "Light":
        """Return the brightness and tint to draw with, at a darkness from 0 (day) to 1 (night)."""
        by_day = picture.brightness if picture.on else 0
        by_night = min(by_day, night.night_brightness)
        percent = by_day + (by_night - by_day) * darkness
        if woken:
            percent = max(percent, min(by_day, _WOKEN_PERCENT))
        return cls(percent / 100, darkness, woken)

    def dimmed(self, colours: Colours, curve: Curve) -> Colours:
        """Return the colours dimmed and tinted. No gamma is added, as the display has its own."""
        level = self.level
        if curve.is_a_screen and 0 < level < _SCREEN_TRUE_FROM_LEVEL:
            squeeze = 1 - _SCREEN_DIMMEST_LEVEL / _SCREEN_TRUE_FROM_LEVEL
            level = _SCREEN_DIMMEST_LEVEL + squeeze * level
        dimmed: Colours = colours * (1 + (_WARM - 1) * self.warmth) * level
        return dimmed

    def keeping_lit(self, colours: Colours, curve: Curve) -> Colours:
        """Dim the colours, but unless the wall is off, keep each bright enough to be seen."""
        lit = self.dimmed(colours, curve)
        if self.level == 0:
            return lit
        return lit * np.maximum(1, curve.faintest / _strongest(lit))

    def keeping_apart(self, live: Colours, dead: Colours, on_paper: bool, curve: Curve) -> Colours:
        """Dim the live cells' colours, but keep them distinct from the already dimmed dead ones."""
        lit = self.keeping_lit(live, curve)
        if not curve.is_a_screen or self.level in (0, 1):
            return lit
        mean = np.maximum(lit.mean(axis=-1, keepdims=True), 1e-9)
        if on_paper:
            paper = np.median(dead.mean(axis=-1))
            lit *= np.clip((paper - _SCREEN_CONTRAST_LEVELS) / mean, 0, 1)
            return lit
        over_all_dead = (dead.max() + _SCREEN_CONTRAST_LEVELS) / _strongest(lit)
        over_the_background = (dead.mean(axis=-1).min() + _SCREEN_CONTRAST_LEVELS) / mean
        full_light = np.maximum(1, _strongest(live) / _strongest(lit))
        lit *= np.clip(np.maximum(over_all_dead, over_the_background), 1, full_light)
        return lit


def as_bytes(colours: Colours) -> Bytes:
    return np.asarray(np.rint(colours), np.uint8)


def _strongest(colours: Colours) -> Colours:
    strongest: Colours = np.maximum(colours.max(axis=-1, keepdims=True), 1e-9)
    return strongest
