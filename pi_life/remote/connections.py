"""Keeps connections within their limits, so that idle ones can never shut the owner out."""

import asyncio
import logging
import socket
from http import HTTPStatus

from aiohttp import web
from aiohttp.http_exceptions import LineTooLong

from pi_life.remote.answers import refusal

MOST_CONNECTIONS = 128
MOST_HEAD_BYTES = 16 * 1024
REQUEST_SECONDS = 10
HEAD_TOO_LONG = "The headers are too long."
_MOST_HEADERS = 100
_LINGER_SECONDS = 1  # closing on a body that is still coming would take our answer down with it
_SEND_BUFFER_BYTES = 32 * 1024  # all that a stalled viewer can hold

log = logging.getLogger(__name__)


class Connection(web.RequestHandler):
    def __init__(self, server: web.Server, others: list["Connection"]) -> None:
        """`others` are the open ones, the oldest first."""
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            keepalive_timeout=REQUEST_SECONDS,
            lingering_time=_LINGER_SECONDS,
            max_line_size=MOST_HEAD_BYTES,
            max_field_size=MOST_HEAD_BYTES,
            max_headers=_MOST_HEADERS,
            auto_decompress=False,
            logger=log,
        )
        self.has_asked = False
        self.serves_the_owner = False  # just now
        self._open, self._head_bytes = others, 0

    @property
    def is_one_too_many(self) -> bool:
        return self not in self._open[:MOST_CONNECTIONS]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        own_socket = transport.get_extra_info("socket")
        own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        idle = next((other for other in self._open if not other.serves_the_owner), None)
        if idle and len(self._open) >= MOST_CONNECTIONS:
            idle.hang_up()
        self._open.append(self)

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        if self in self._open:
            self._open.remove(self)

    def data_received(self, data: bytes) -> None:
        if not self.has_asked and self._head_bytes > 20 * MOST_HEAD_BYTES:  # and more than a body
            self.hang_up()
            return
        self._head_bytes += len(data)
        super().data_received(data)

    def hang_up(self) -> None:
        if self in self._open:
            self._open.remove(self)
        if self.transport:
            self.transport.abort()

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """Says in JSON what aiohttp could not read, and logs none of a stranger's bytes."""
        if status != HTTPStatus.BAD_REQUEST:
            return super().handle_error(request, status, exc, message)
        if isinstance(exc, LineTooLong) or "Too many headers" in (message or ""):
            response = refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, HEAD_TOO_LONG)
        else:
            cause = "That is not HTTP, or it has a body and no Content-Length."
            response = refusal(HTTPStatus.BAD_REQUEST, cause)
        response.force_close()
        return response
