"""Hands frames to a thread that may be slow. It gets the latest, and the loop never waits."""

import threading
from collections.abc import Iterator

from pi_life.arrays import Frame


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
        """Each frame that there is time for, up to the last one before the close."""
        while True:
            with self._news:
                self._news.wait_for(lambda: self._is_new or self._closed, again_after_seconds)
                if self._closed and not self._is_new:
                    return
                frame, self._is_new = self._frame, False
            if frame is not None:
                yield frame
