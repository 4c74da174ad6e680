"""Server-sent events. Nothing is queued: a viewer gets the latest when it is ready for more."""

import asyncio
import base64
import io
import time
from http import HTTPStatus

import msgspec
from aiohttp import web
from PIL import Image

from pi_life.remote.answers import refusal
from pi_life.remote.link import Link, Shot
from pi_life.remote.token import Token
from pi_life.remote.views import state_of
from pi_life.remote.waiting import caught_up

MOST_VIEWERS = 32
_HEARTBEAT_SECONDS = 5.0
_STALL_SECONDS = 30


class Stream:
    def __init__(self, link: Link, token: Token) -> None:
        self._link, self._token = link, token
        self._shot: Shot | None = None
        self._frame_events = self._state_event = b""
        self._fresh_until = 0.0

    async def watch(self, request: web.Request) -> web.StreamResponse:
        if self._link.viewers >= MOST_VIEWERS:
            cause = f"Too many viewers: the limit is {MOST_VIEWERS}."
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, cause)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        response.force_close()
        self._link.viewers += 1
        try:
            await response.prepare(request)
            await self._first_shot()
            await self._send_events(response, request.headers["Authorization"])
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            self._link.viewers -= 1
        return response

    async def _first_shot(self) -> None:
        """The loop draws for the page only while it has a viewer."""
        if self._link.shot is None:
            await caught_up(self._link)
            self._fresh_until = 0

    async def _send_events(self, response: web.StreamResponse, authorization: str) -> None:
        sent, heartbeat = (b"", b""), 0.0
        while self._token.admits(authorization):
            latest, now = self._latest(), time.monotonic()
            news = b"".join(new for new, old in zip(latest, sent, strict=True) if new != old)
            if news or now >= heartbeat:
                sent, heartbeat = latest, now + _HEARTBEAT_SECONDS
                async with asyncio.timeout(_STALL_SECONDS):
                    await response.write(news or b":\n\n")
            await asyncio.sleep(self._fresh_until - time.monotonic())

    def _latest(self) -> tuple[bytes, bytes]:
        """Encoded once for all viewers."""
        wall, shot, now = self._link.wall, self._link.shot, time.monotonic()
        if now >= self._fresh_until:
            self._fresh_until = now + self._link.frame_seconds
            self._state_event = _event(b"state", msgspec.json.encode(state_of(wall)))
            if shot is not self._shot:
                self._shot, self._frame_events = shot, _events_of(shot) if shot else b""
        return self._state_event, self._frame_events


def _events_of(shot: Shot) -> bytes:
    png = io.BytesIO()
    Image.fromarray(shot.frame).save(png, "PNG", compress_level=1)
    background = _event(b"background", b"#" + bytes(shot.background).hex().encode())
    return background + _event(b"frame", base64.b64encode(png.getvalue()))


def _event(name: bytes, data: bytes) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name, data)
