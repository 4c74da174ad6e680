"""This package holds the displays, their common interface, and a frame buffer for slow displays."""

import threading
from collections.abc import Iterator
from typing import Protocol

from pi_life.displays.curve import Curve
from pi_life.grid import Frame, Shape
from pi_life.settings.forms import Colour


class Display(Protocol):
    shape: Shape  # of the board that it asks for
    frame_rate: float  # frames a second, during a fade
    curve: Curve

    def show(self, frame: Frame, background: Colour) -> None:
        """Show the frame. A display that draws gaps between cells fills them with `background`."""

    def close(self) -> None: ...


class Handover:
    def __init__(self) -> None:
        self._news = threading.Condition()
        self._frame: Frame | None = None
        self._is_new = self._closed = False

    def put(self, frame: Frame) -> None:
        with self._news:
            self._frame = frame
            self.repeat()

    def repeat(self) -> None:
        with self._news:
            self._is_new = True
            self._news.notify()

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify()

    def latest(self, again_after_seconds: float | None = None) -> Iterator[Frame]:
        """Yield each newest frame until closed, skipping frames if the caller falls behind."""
        while True:
            with self._news:
                self._news.wait_for(lambda: self._is_new or self._closed, again_after_seconds)
                if self._closed and not self._is_new:
                    return
                frame, self._is_new = self._frame, False
            if frame is not None:
                yield frame
