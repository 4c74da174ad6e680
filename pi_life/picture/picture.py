"""Animate the wall: fade each generation into the next, and cross-fade after any other change."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pi_life.grid import Cells, Frame, Place
from pi_life.life.timeline import Cause, Event
from pi_life.picture.flash_limiter import SLOWEST_FLASHING_TICK_SECONDS, FlashLimiter, mixed
from pi_life.picture.hints import RIPPLE_SECONDS, Hint, code_frame, with_hint, with_ripple
from pi_life.picture.oklab import Colours
from pi_life.picture.painter import Painter, Painting
from pi_life.picture.styles import Scene
from pi_life.settings.forms import Colour

_FADE_SHARE_OF_TICK = 0.4
_LONGEST_FADE_SECONDS = 2.0
_SHORTEST_FADE_SECONDS = 0.06  # any quicker would only smear
_QUICK_DISSOLVE_SECONDS = 0.6  # for a change that a person has asked for
_SLOW_DISSOLVE_SECONDS = 3.0  # a new board, nightfall or waking
_FADE_IN_SECONDS = 2.0
_HINT_FADE_SECONDS = 0.8


@dataclass(frozen=True)
class _Span:
    start: float = -math.inf
    seconds: float = 0

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def progress(self, now: float) -> float:
        return 1 if now >= self.end else max(0, now - self.start) / self.seconds


@dataclass(frozen=True)
class _Still:
    scene: Scene
    painter: Painter

    @cached_property
    def painting(self) -> Painting:
        return self.painter.paint(self.scene)


class Picture:
    def __init__(self, scene: Scene, painter: Painter, now: float) -> None:
        """Set up the animation, which begins by fading the board in from a blank background."""
        self.painter = painter
        self._before = self._after = _Still(scene, painter)
        self._old_background = painter.lit_background
        self._afterimage = np.full((*scene.world.shape, 3), np.rint(self._old_background), np.uint8)
        self._dissolve = _Span(now, _FADE_IN_SECONDS)
        self._fade = self._hint_fade = self._code_fade = self._ripple = self._hold = _Span()
        self._code: Cells | None = None
        self._hint: Hint | None = None
        self._ripple_centre = (0, 0)
        self._flash_limiter: FlashLimiter | None = None
        self._changed = True
        self._drawn_at = -math.inf

    def follow(self, event: Event, scene: Scene, tick_seconds: float) -> None:
        match event.cause:
            case Cause.STEP:
                since_last = event.when.now - self._fade.start
                if min(tick_seconds, since_last) >= SLOWEST_FLASHING_TICK_SECONDS:
                    self._flash_limiter = None
                elif self._flash_limiter is None:
                    self._flash_limiter = FlashLimiter(
                        self._generations(event.when.now), event.when.now
                    )
                seconds = min(_FADE_SHARE_OF_TICK * tick_seconds, _LONGEST_FADE_SECONDS)
                self._fade = _Span(
                    event.when.now, seconds if seconds >= _SHORTEST_FADE_SECONDS else 0
                )
                self._before = self._after
            case Cause.STAMP | Cause.PLANTING:
                pass
            case _ if event.after.shape != event.before.shape:
                self.settle()
            case Cause.RULE:
                self._start_dissolve(event.when.now, _QUICK_DISSOLVE_SECONDS)
            case _:
                self._start_dissolve(event.when.now, _SLOW_DISSOLVE_SECONDS)
        self._after, self._changed = _Still(scene, self.painter), True

    def paint_with(self, painter: Painter, now: float) -> None:
        if painter == self.painter:
            return
        old, new = self.painter.light, painter.light
        gently = new.warmth > old.warmth or new.woken != old.woken
        self._start_dissolve(now, _SLOW_DISSOLVE_SECONDS if gently else _QUICK_DISSOLVE_SECONDS)
        self.painter, self._changed = painter, True
        self._before = _Still(self._before.scene, painter)
        self._after = _Still(self._after.scene, painter)

    def hint(self, hint: Hint | None, until: float) -> None:
        """Show the knob's icon or gauge until `until`. Pass None to fade the current one sooner."""
        if hint or until < self._hint_fade.start:
            self._hint, self._hint_fade = hint or self._hint, _Span(until, _HINT_FADE_SECONDS)
            self._changed = True

    def show_code(self, cells: Cells | None, now: float, seconds: float) -> None:
        if cells is not None:
            self._code = cells
        self._code_fade, self._changed = _Span(now + seconds, _HINT_FADE_SECONDS), True

    def show_hold(self, now: float, until: float) -> None:
        """Show a progress bar that fills from `now` to `until`. An infinite `until` hides it."""
        if now < self._hold.end and until == math.inf:
            self._hold, self._changed = _Span(), True
        elif now >= self._hold.end and until < math.inf:
            self._hold = _Span(now, until - now)

    def ripple(self, centre: Place, now: float) -> None:
        self._ripple_centre, self._ripple = centre, _Span(now, RIPPLE_SECONDS)

    def settle(self) -> None:
        """Finish all running animations at once."""
        self._dissolve = self._hint_fade = self._fade = self._ripple = _Span()
        self._flash_limiter, self._changed = None, True

    def next_change(self, frame_seconds: float) -> float:
        """Return the time at which the picture will next differ from the last frame drawn."""
        if self._changed:
            return -math.inf
        next_frame = self._drawn_at + frame_seconds
        soonest = next_frame if self._flash_limiter and self._flash_limiter.is_behind else math.inf
        fades = self._fade, self._dissolve, self._hint_fade, self._code_fade
        for span in (*fades, self._ripple, self._hold):
            if span.end > self._drawn_at:
                soonest = min(soonest, span.end, max(span.start, next_frame))
        return soonest

    def frame(self, now: float) -> Frame:
        self._changed, self._drawn_at = False, now
        frame, light, curve = self._art(now), self.painter.light, self.painter.curve
        if now < self._ripple.end:
            progress = self._ripple.progress(now)
            frame = with_ripple(frame, self._ripple_centre, progress, light, curve)
        if self._hint and now < self._hint_fade.end:
            hinted = with_hint(frame, self._hint, light, curve)
            frame = mixed(self._with_stamp(hinted), frame, self._hint_fade.progress(now))
        if now < self._hold.end:
            frame = with_hint(
                frame, Hint("phone", round(100 * self._hold.progress(now)), 100), light, curve
            )
        if self._code is not None and now < self._code_fade.end:
            frame = mixed(
                code_frame(self._code, frame.shape[:2]), frame, self._code_fade.progress(now)
            )
        return frame

    def background(self, now: float) -> Colour:
        """Return the dimmed background colour, which a screen draws between the cells."""
        red, green, blue = (round(channel) for channel in self._background(now).tolist())
        return red, green, blue

    def _background(self, now: float) -> Colours:
        new = self.painter.lit_background
        if now >= self._dissolve.end:
            return new
        return self._old_background + (new - self._old_background) * self._dissolved(now)

    def _start_dissolve(self, now: float, seconds: float) -> None:
        self._afterimage, self._old_background = self._art(now), self._background(now)
        self._dissolve, self._flash_limiter = _Span(now, seconds), None

    def _dissolved(self, now: float) -> float:
        """Return a cross-fade's progress from 0 to 1. It starts fast so the knob feels quick."""
        return 1 - (1 - self._dissolve.progress(now)) ** 2

    def _art(self, now: float) -> Frame:
        frame = self._generations(now)
        if self._flash_limiter:
            frame = self._flash_limiter.limited(frame, now)
        if now < self._dissolve.end:
            frame = mixed(self._afterimage, frame, self._dissolved(now))
        return self._with_stamp(frame)

    def _generations(self, now: float) -> Frame:
        frame = self._after.painting.frame
        if now >= self._fade.end:
            return frame
        share = self._fade.progress(now)
        return mixed(self._before.painting.frame, frame, share * share * (3 - 2 * share))

    def _with_stamp(self, frame: Frame) -> Frame:
        painted, area = self._after.painting
        if area is None or frame is painted:
            return frame
        return np.where(area[..., np.newaxis], painted, frame)
