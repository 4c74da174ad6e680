"""The night, who has woken the wall in it, and the light that the picture is painted in."""

import math

from pi_life.curve import Curve
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.night import darkness_at
from pi_life.picture.painter import Painter
from pi_life.picture.picture import Picture
from pi_life.settings.model import NightSettings, PictureSettings

ASLEEP_FROM_DARKNESS = 0.5


class Lighting:
    def __init__(
        self,
        picture: PictureSettings,
        night: NightSettings,
        world: World,
        curve: Curve,
        date: float,
    ) -> None:
        self._settings, self._night, self._curve = picture, night, curve
        self.darkness = darkness_at(date, night)
        self._awake_until = -math.inf
        self._light = Light.of(picture, night, self.darkness, woken=False)
        self.picture = Picture(world, self._painter())

    @property
    def is_black(self) -> bool:
        return self._light.level == 0

    def is_asleep(self, now: float) -> bool:
        return self.darkness >= ASLEEP_FROM_DARKNESS and now >= self._awake_until

    def awake_seconds(self, now: float) -> float:
        return max(0, self._awake_until - now) if self.darkness else 0

    def wake(self, now: float) -> None:
        self._awake_until = now + self._night.night_wake
        self._repaint(now)

    def let_sleep(self) -> None:
        self._awake_until = -math.inf

    def set(self, picture: PictureSettings, night: NightSettings, now: float) -> None:
        self._settings, self._night = picture, night
        self._repaint(now)

    def advance(self, now: float, date: float) -> None:
        self.darkness = darkness_at(date, self._night)
        if (self.darkness, self.awake_seconds(now) > 0) != (self._light.warmth, self._light.woken):
            self._repaint(now)

    def _repaint(self, now: float) -> None:
        woken = self.awake_seconds(now) > 0
        self._light = Light.of(self._settings, self._night, self.darkness, woken)
        self.picture.paint_with(self._painter(), now)

    def _painter(self) -> Painter:
        palette = self._settings.all_palettes[self._settings.palette]
        return Painter(palette, self._settings.background, self._light, self._curve)
