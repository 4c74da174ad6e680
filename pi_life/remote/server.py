"""Carries requests to a microdot app and its answers back, within limits that microdot lacks."""

import asyncio
import contextlib
import json
import logging
import socket
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import Any

from microdot import Microdot, Request, Response

MOST_BODY_BYTES = 256 * 1024
MOST_CONNECTIONS = 128
_MOST_HEAD_BYTES = 16 * 1024
_REQUEST_SECONDS, _STALL_SECONDS, _LINGER_SECONDS = 10, 30, 1
_SEND_BUFFER = 32 * 1024  # all that a stalled viewer can hold
_RETRY_SECONDS = 5
_CROWDED = f"Too many connections: the limit is {MOST_CONNECTIONS}."

log = logging.getLogger(__name__)


def as_json(body: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(json.dumps(body), status.value, {"Content-Type": "application/json"})


def refusal(status: HTTPStatus, message: str, field: str | None = None) -> Response:
    return as_json({"error": message} | ({"field": field} if field else {}), status)


class Server:
    def __init__(self, app: Microdot) -> None:
        self._app, self._connections = app, 0
        Request.max_content_length = Request.max_body_length = MOST_BODY_BYTES
        Request.max_readline = _MOST_HEAD_BYTES

    async def serve(self, host: str, port: int) -> None:
        while True:
            try:
                server = await asyncio.start_server(self._talk, host, port, limit=_MOST_HEAD_BYTES)
            except OSError as error:  # at boot, the address may not be there yet
                log.warning("The page cannot listen on %s:%d, and will try again: %s",
                            host, port, error.strerror)  # fmt: skip
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                log.info("The page is on %s:%d. 'pi-life remote' prints its link.", host, port)
                await server.serve_forever()

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections += 1
        try:
            with contextlib.suppress(OSError, EOFError):  # a timeout is an OSError too
                if self._connections <= MOST_CONNECTIONS:
                    await self._exchange(reader, writer)
                else:
                    await _answer(refusal(HTTPStatus.SERVICE_UNAVAILABLE, _CROWDED), writer)
        finally:
            self._connections -= 1
            writer.transport.abort()

    async def _exchange(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER
        )
        writer.transport.set_write_buffer_limits(0)
        async with asyncio.timeout(_REQUEST_SECONDS):
            heard = await self._hear(reader, writer)
        response = heard if isinstance(heard, Response) else await self._app.dispatch_request(heard)
        await _answer(response, writer)
        # Closing on a body that is still coming would take our answer down with it.
        writer.write_eof()
        async with asyncio.timeout(_LINGER_SECONDS):
            while await reader.read(_MOST_HEAD_BYTES):
                pass

    async def _hear(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Request | Response:
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            inlet = _Inlet(head.decode("latin-1").encode(), reader)  # microdot reads UTF-8
            request = await Request.create(self._app, inlet, writer, ("", 0))
        except asyncio.LimitOverrunError:
            return refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The headers are too long.")
        except (ValueError, IndexError):
            request = None
        if request is None:
            return refusal(HTTPStatus.BAD_REQUEST, "That is not HTTP.")
        if "Transfer-Encoding" in request.headers:
            return refusal(HTTPStatus.LENGTH_REQUIRED, "Send a Content-Length.")
        if request.content_length > MOST_BODY_BYTES:
            limit = f"Too large: the limit is {MOST_BODY_BYTES // 1024} KB."
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        request.g.hung_up = reader.at_eof
        return request


async def _answer(response: Response, writer: asyncio.StreamWriter) -> None:
    response.reason = HTTPStatus(response.status_code).phrase
    outlet: Any = _Outlet(writer)
    try:
        await response.write(outlet)
    finally:
        if isinstance(response.body, AsyncGenerator):
            await response.body.aclose()


class _Inlet(asyncio.StreamReader):
    """A head that is read already, and so of known size, and then the body as it comes."""

    def __init__(self, head: bytes, rest: asyncio.StreamReader) -> None:
        super().__init__()
        self.feed_data(head)
        self.feed_eof()
        self._rest = rest

    async def readexactly(self, n: int) -> bytes:
        return await self._rest.readexactly(n)


class _Outlet:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer

    async def awrite(self, data: bytes) -> None:
        self._writer.write(data)
        async with asyncio.timeout(_STALL_SECONDS):
            await self._writer.drain()
