"""The night, who has woken the wall in it, and the pictures that are painted in its light."""

import math

from pi_life.curve import Curve
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.night import darkness_at
from pi_life.picture.painter import Painter
from pi_life.picture.palettes import STYLES
from pi_life.picture.picture import Picture
from pi_life.picture.style import Scene
from pi_life.settings.model import NightSettings, PictureSettings

ASLEEP_FROM_DARKNESS = 0.5
_DRIFT_STEP_SECONDS = 60  # for colours that change with the hour


class Lighting:
    def __init__(self, picture: PictureSettings, night: NightSettings, date: float) -> None:
        self.pictures: list[Picture] = []
        self._settings, self._night = picture, night
        self.darkness, self._minute = darkness_at(date, night), date // _DRIFT_STEP_SECONDS
        self._awake_until = -math.inf
        self._light = Light.of(picture, night, self.darkness, woken=False)

    @property
    def level(self) -> float:
        return self._light.level

    @property
    def is_black(self) -> bool:
        return self._light.level == 0

    def new_picture(self, world: World, curve: Curve, now: float) -> Picture:
        self.pictures.append(Picture(Scene(world), self._painter(curve), now))
        return self.pictures[-1]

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
        before = self._light.warmth, self._light.woken, self._minute
        self.darkness, self._minute = darkness_at(date, self._night), date // _DRIFT_STEP_SECONDS
        if (self.darkness, self.awake_seconds(now) > 0, self._minute) != before:
            self._repaint(now)

    def _repaint(self, now: float) -> None:
        woken = self.awake_seconds(now) > 0
        self._light = Light.of(self._settings, self._night, self.darkness, woken)
        for picture in self.pictures:
            picture.paint_with(self._painter(picture.painter.curve), now)

    def _painter(self, curve: Curve) -> Painter:
        palette = self._settings.all_palettes[self._settings.palette]
        date = self._minute * _DRIFT_STEP_SECONDS if STYLES[palette.style].changes_with_time else 0
        return Painter(palette, self._settings.background, self._light, curve, date)
