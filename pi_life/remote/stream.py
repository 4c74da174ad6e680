"""The wall as the page sees it: its state, and server-sent events."""

import asyncio
import base64
import io
import time
from collections.abc import AsyncGenerator, Callable

import msgspec
from PIL import Image

from pi_life.commands import Acknowledge
from pi_life.remote.link import Link, Shot
from pi_life.remote.views import state_of

MOST_VIEWERS = 32
_HEARTBEAT_SECONDS = 5.0


class Stream:
    """Nothing is queued: each viewer is sent the latest whenever it is ready for more."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._shot: Shot | None = None
        self._frame_event = self._state_event = b""
        self._fresh_until = 0.0

    async def events(self, welcome: Callable[[], bool]) -> AsyncGenerator[bytes, None]:
        """For as long as the viewer is `welcome`."""
        self._link.viewers += 1
        self._link.send(Acknowledge(lambda: None))  # wakes the loop, to draw for it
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
            self._link.viewers -= 1

    def _latest(self) -> tuple[bytes, bytes]:
        """Encoded once for all viewers."""
        wall, shot, now = self._link.wall, self._link.shot, time.monotonic()
        if now >= self._fresh_until:
            self._fresh_until = now + self._link.frame_seconds
            self._state_event = _event(b"state", msgspec.json.encode(state_of(wall)))
            if shot is not self._shot:
                self._shot, self._frame_event = shot, _events_of(shot) if shot else b""
        return self._state_event, self._frame_event


def _events_of(shot: Shot) -> bytes:
    png = io.BytesIO()
    Image.fromarray(shot.frame).save(png, "PNG", compress_level=1)
    background = _event(b"background", b"#" + bytes(shot.background).hex().encode())
    return background + _event(b"frame", base64.b64encode(png.getvalue()))


def _event(name: bytes, data: bytes) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name, data)
