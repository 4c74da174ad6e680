"""The web server: the page's files, and the guards in front of the API."""

import asyncio
import logging
import socket
from functools import partial
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path

from aiohttp import web
from aiohttp.http_exceptions import LineTooLong
from aiohttp.typedefs import Handler

from pi_life.errors import InputError, SettingError
from pi_life.grid import MOST_BOARD_CELLS
from pi_life.remote.api import Api, refusal
from pi_life.remote.link import Link, TooManyError
from pi_life.remote.token import Token
from pi_life.settings import forms

MOST_CONNECTIONS = 128
MOST_HEAD_BYTES = 16 * 1024
REQUEST_SECONDS = 10
HEAD_TOO_LONG = "The headers are too long."
_MOST_HEADERS = 100
_LINGER_SECONDS = 1  # closing on a body that is still coming would take our answer down with it
_SEND_BUFFER_BYTES = 32 * 1024  # all that a stalled viewer can hold


MOST_BODY_BYTES = 256 * 1024
_MOST_BYTES_A_CELL = 2  # so that the RLE of any board can be sent back
_RETRY_SECONDS = 5
_LINK = web.AppKey("link", Link)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Server": "pi-life",
}
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
# Read on import, which for some is the last moment that they may.
_PAGE = {file.name: file.read_bytes() for file in (files("pi_life.remote") / "page").iterdir()}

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


def serve(link: Link, state_folder: Path) -> None:
    asyncio.run(_serve(link, Token(state_folder)))


async def _serve(link: Link, token: Token) -> None:
    host, port = forms.address(link.wall.settings.remotes.web or "")
    runner = web.AppRunner(_application(link, token), handler_cancellation=True)
    await runner.setup()
    assert runner.server
    new_connection = partial(Connection, runner.server, [])
    while True:  # at boot the address may not be there yet, and a full disk may be cleared
        trouble = f"write {token.path}"
        try:
            token.current()
            trouble = f"listen on {host}:{port}"
            server = await asyncio.get_running_loop().create_server(new_connection, host, port)
        except OSError as error:
            log.warning("The page cannot %s, and will try again: %s", trouble, error.strerror)
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            log.info("The page is on %s:%d. 'pi-life remote' prints its link.", host, port)
            await server.serve_forever()


def _application(link: Link, token: Token) -> web.Application:
    most_bytes = _MOST_BYTES_A_CELL * MOST_BOARD_CELLS
    app = web.Application(middlewares=[_within_limits], client_max_size=most_bytes + 1)
    app[_LINK] = link
    app.on_response_prepare.append(_add_headers)
    for name in _PAGE:
        app.router.add_get("/" if name == "index.html" else f"/{name}", _page_file(name))
    for method, path, handler in Api(link, token).calls():
        app.router.add_route(method, f"/api/{path}", _for_the_owner(token, handler))
    return app


@web.middleware
async def _within_limits(request: web.Request, handler: Handler) -> web.StreamResponse:
    connection = request.protocol
    assert isinstance(connection, Connection)
    connection.has_asked = True
    try:
        response = _past_a_limit(request, connection)
        if response is None:
            response = await handler(request)
    except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
        response = refusal(HTTPStatus(error.status), "There is no such call.")
    if not connection.serves_the_owner:
        response.force_close()
    connection.serves_the_owner = False
    return response


def _past_a_limit(request: web.Request, connection: Connection) -> web.StreamResponse | None:
    if connection.is_one_too_many:
        cause = f"Too many connections: the limit is {MOST_CONNECTIONS}."
        return refusal(HTTPStatus.SERVICE_UNAVAILABLE, cause)
    if sum(len(name) + len(value) for name, value in request.raw_headers) > MOST_HEAD_BYTES:
        return refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, HEAD_TOO_LONG)
    if "Transfer-Encoding" in request.headers:
        return refusal(HTTPStatus.LENGTH_REQUIRED, "Send a Content-Length.")
    cells = request.app[_LINK].wall.world.board.cells.size
    most_bytes = max(MOST_BODY_BYTES, _MOST_BYTES_A_CELL * cells)
    if (request.content_length or 0) > most_bytes:
        cause = f"Too large: the limit is {most_bytes // 1024} KB."
        return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
    return None


def _for_the_owner(token: Token, handler: Handler) -> Handler:
    async def guarded(request: web.Request) -> web.StreamResponse:
        if not token.admits(request.headers.get("Authorization", "")):
            response = refusal(HTTPStatus.UNAUTHORIZED, "Use the link from 'pi-life remote'.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        assert isinstance(request.protocol, Connection)
        request.protocol.serves_the_owner = True
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                await request.read()
            return await handler(request)
        except (TimeoutError, ConnectionError):
            return refusal(
                HTTPStatus.REQUEST_TIMEOUT, f"A request has {REQUEST_SECONDS} s to arrive."
            )
        except web.HTTPLengthRequired:
            return refusal(HTTPStatus.LENGTH_REQUIRED, "Send a body, with a Content-Length.")
        except TooManyError as error:
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, str(error))
        except InputError as error:
            field = error.key if isinstance(error, SettingError) else None
            return refusal(HTTPStatus.BAD_REQUEST, str(error), field)

    return guarded


def _page_file(name: str) -> Handler:
    async def send(_request: web.Request) -> web.Response:
        kind = _CONTENT_TYPES[Path(name).suffix]
        return web.Response(body=_PAGE[name], content_type=kind, charset="utf-8")

    return send


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
