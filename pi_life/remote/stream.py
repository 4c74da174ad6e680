"""The wall as the page sees it: its state, and server-sent events."""

import asyncio
import base64
import io
import time
from collections.abc import AsyncGenerator, Callable

import msgspec
from PIL import Image

from pi_life.arrays import Frame
from pi_life.remote.link import Link
from pi_life.remote.views import state_of

MOST_VIEWERS = 32
_FRAME_SECONDS = 1 / 15
_CELLS_A_SECOND = 500_000  # a very large board gets fewer frames
_HEARTBEAT_SECONDS = 5.0


class Stream:
    """Nothing is queued: each viewer is sent the latest whenever it is ready for more."""

    def __init__(self, link: Link) -> None:
        self.viewers = 0
        self._link = link
        self._frame: Frame | None = None
        self._frame_event = self._state_event = b""
        self._fresh_until = 0.0

    async def events(self, welcome: Callable[[], bool]) -> AsyncGenerator[bytes, None]:
        """For as long as the viewer is `welcome`."""
        self.viewers += 1
        try:
            sent, heartbeat = (b"", b""), 0.0
            while welcome():
                latest, now = self._latest(), time.monotonic()
                news = b"".join(new for new, old in zip(latest, sent, strict=True) if new != old)
                if news or now >= heartbeat:
                    sent, heartbeat = latest, now + _HEARTBEAT_SECONDS
                    yield news or b":\n\n"
                await asyncio.sleep(self._fresh_until - time.monotonic())
        finally:
            self.viewers -= 1

    def _latest(self) -> tuple[bytes, bytes]:
        """Encoded once for all viewers."""
        wall, frame, now = self._link.wall, self._link.frame, time.monotonic()
        if now >= self._fresh_until:
            self._fresh_until = now + max(
                _FRAME_SECONDS, wall.world.board.cells.size / _CELLS_A_SECOND
            )
            self._state_event = _event(b"state", msgspec.json.encode(state_of(wall)))
            if frame is not self._frame:
                Image.fromarray(frame).save(png := io.BytesIO(), "PNG", compress_level=1)
                self._frame = frame
                self._frame_event = _event(b"frame", base64.b64encode(png.getvalue()))
        return self._state_event, self._frame_event


def _event(name: bytes, data: bytes) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name, data)
