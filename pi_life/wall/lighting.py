"""This module dims the wall at night, and brightens it for a while when someone wakes it."""

import math
import time

from pi_life.displays.curve import Curve
from pi_life.life.timeline import Moment
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.night import darkness_at, utc_offset_seconds
from pi_life.picture.painter import STYLES, Painter
from pi_life.picture.picture import Picture
from pi_life.picture.styles import Scene
from pi_life.settings.model import Settings

ASLEEP_FROM_DARKNESS = 0.5
_DRIFT_STEP_SECONDS = 60  # for colours that change with the hour


class Lighting:
    def __init__(self, settings: Settings, date: float) -> None:
        self.pictures: list[Picture] = []
        self.darkness, self._minute = darkness_at(date, settings.night), date // _DRIFT_STEP_SECONDS
        self._awake_until = -math.inf
        self.repaint(settings, now=0)

    @property
    def is_black(self) -> bool:
        return self.light.level == 0

    def new_picture(self, world: World, settings: Settings, curve: Curve, now: float) -> Picture:
        self.pictures.append(Picture(Scene(world), self._painter(settings, curve), now))
        return self.pictures[-1]

    def is_asleep(self, now: float) -> bool:
        return self.darkness >= ASLEEP_FROM_DARKNESS and now >= self._awake_until

    def awake_seconds(self, now: float) -> float:
        return max(0, self._awake_until - now) if self.darkness else 0

    def wake(self, settings: Settings, now: float) -> None:
        self._awake_until = now + settings.night.night_wake
        self.repaint(settings, now)

    def let_sleep(self) -> None:
        self._awake_until = -math.inf

    def advance(self, settings: Settings, when: Moment) -> None:
        before = self.light.warmth, self.light.woken, self._minute
        if when.date // _DRIFT_STEP_SECONDS != self._minute and hasattr(time, "tzset"):
            time.tzset()  # the machine's time zone may have been changed
        self.darkness = darkness_at(when.date, settings.night)
        self._minute = when.date // _DRIFT_STEP_SECONDS
        if (self.darkness, self.awake_seconds(when.now) > 0, self._minute) != before:
            self.repaint(settings, when.now)

    def repaint(self, settings: Settings, now: float) -> None:
        woken = self.awake_seconds(now) > 0
        self.light = Light.of(settings.picture, settings.night, self.darkness, woken)
        for picture in self.pictures:
            picture.paint_with(self._painter(settings, picture.painter.curve), now)

    def _painter(self, settings: Settings, curve: Curve) -> Painter:
        palette = settings.picture.all_palettes[settings.picture.palette]
        date = self._minute * _DRIFT_STEP_SECONDS if STYLES[palette.style].changes_with_time else 0
        date += utc_offset_seconds(date, settings.night)
        return Painter(palette, settings.picture.background, self.light, curve, date)
