"""The picture in motion: generations fade into each other, and every other change dissolves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pi_life.arrays import Frame
from pi_life.board import Board
from pi_life.picture.hints import Hint, with_hint
from pi_life.picture.painter import Painter

_FADE_SHARE, _LONGEST_FADE = 0.4, 2.0  # of a tick; seconds
_SHORTEST_FADE = 0.06  # any quicker would only smear
_HINT_FADE = 0.8


@dataclass(frozen=True)
class _Span:
    start: float = -np.inf
    seconds: float = 0

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def progress(self, now: float) -> float:
        return 1 if now >= self.end else max(0, now - self.start) / self.seconds


@dataclass(frozen=True)
class _Still:
    """A board that is painted only if someone looks."""

    board: Board
    painter: Painter

    @cached_property
    def layers(self) -> tuple[Frame, Frame | None]:
        return self.painter.paint(self.board)


class Picture:
    def __init__(self, board: Board, painter: Painter) -> None:
        self._before = self._after = _Still(board, painter)
        self._afterimage: Frame | None = None
        self._hint: Hint | None = None
        self._fade = self._dissolve = self._hint_fade = _Span()
        self._changed = True
        self._drawn_at = -np.inf

    def fade_to(self, board: Board, now: float, tick: float) -> None:
        """The next generation."""
        seconds = min(_FADE_SHARE * tick, _LONGEST_FADE)
        self._before = self._after
        self._fade = _Span(now, seconds if seconds >= _SHORTEST_FADE else 0)
        self.amend(board)

    def amend(self, board: Board) -> None:
        """The same generation, changed at once."""
        self._after, self._changed = _Still(board, self._after.painter), True

    def dissolve_to(self, board: Board, painter: Painter, now: float, seconds: float) -> None:
        """A new board, palette or light."""
        if board.shape == self._after.board.shape:
            self._afterimage, self._dissolve = self._art(now), _Span(now, seconds)
        else:
            self._dissolve = self._hint_fade = self._fade = _Span()
        self._before = _Still(self._before.board, painter)
        self._after, self._changed = _Still(board, painter), True

    def hint(self, hint: Hint, until: float) -> None:
        self._hint, self._hint_fade, self._changed = hint, _Span(until, _HINT_FADE), True

    def next_change(self, frame_seconds: float) -> float:
        """When the picture will next differ from the frame that was last drawn."""
        if self._changed:
            return -np.inf
        spans = [s for s in (self._fade, self._dissolve, self._hint_fade) if s.end > self._drawn_at]
        due = self._drawn_at + frame_seconds
        return min((min(max(span.start, due), span.end) for span in spans), default=np.inf)

    def frame(self, now: float) -> Frame:
        self._changed, self._drawn_at = False, now
        frame = self._art(now)
        if self._hint and now < self._hint_fade.end:
            hinted = with_hint(frame, self._hint, self._after.painter.light)
            frame = _mixed(hinted, frame, self._hint_fade.progress(now))
        return frame

    def _art(self, now: float) -> Frame:
        frame, glow = self._after.layers
        if now < self._fade.end:
            share = self._fade.progress(now)
            frame = _mixed(self._before.layers[0], frame, share * share * (3 - 2 * share))
        if self._afterimage is not None and now < self._dissolve.end:
            # Quick at first: each detent of a turning knob starts a dissolve afresh.
            frame = _mixed(self._afterimage, frame, 1 - (1 - self._dissolve.progress(now)) ** 2)
        return frame if glow is None else np.maximum(frame, glow)  # a stamp waits for no fade


def _mixed(old: Frame, new: Frame, progress: float) -> Frame:
    weight = round(256 * progress)
    mix = old.astype(np.uint16) * (256 - weight)
    mix += new.astype(np.uint16) * weight
    return (mix >> 8).astype(np.uint8)
