"""Serve the page's files, and guard the API with a token and with limits on requests."""

import asyncio
import contextlib
import json
import logging
import shlex
from functools import partial
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from pi_life.errors import InputError, SettingError
from pi_life.grid import MOST_BOARD_CELLS
from pi_life.remote.api import Api, refusal
from pi_life.remote.link import Link, TooManyError
from pi_life.remote.token import Token
from pi_life.settings import forms
from pi_life.system.command_line import as_typed

MOST_CONNECTIONS = 128
MOST_BODY_BYTES = 256 * 1024
_MOST_BYTES_A_CELL = 2  # so that the RLE of any board can be sent back
_MOST_HEAD_BYTES = 16 * 1024
_MOST_HEADERS = 100
_MOST_PAIRING_BYTES = 200
_REQUEST_SECONDS = 10
_LINGER_SECONDS = 1  # closing while a body is still arriving would lose our answer
_RETRY_SECONDS = 5

_HOW_TO_GET_IN = "Hold the wall's knob for five seconds, or ask its owner for the link."
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors {}"
_HEADERS = {
    "X-Accel-Buffering": "no",  # or nginx would hold the stream back
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Server": "pi-life",
}
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
# Read the files now, since they may be unreadable once root is dropped.
_PAGE = {file.name: file.read_bytes() for file in (files("pi_life.remote") / "page").iterdir()}

# This holds the open connections, oldest first.
Connections = dict[asyncio.BaseTransport | None, "Connection"]

log = logging.getLogger(__name__)


def serve(link: Link, state_folder: Path) -> None:
    log.addFilter(_quotes_no_stranger)
    asyncio.run(_serve(link, Token(state_folder)))


def _quotes_no_stranger(record: logging.LogRecord) -> bool:
    """Filter out aiohttp's log records of malformed requests, which could quote the token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


async def _serve(link: Link, token: Token) -> None:
    address = link.wall.settings.remotes.web or ""
    host, port = forms.address(address)
    connections: Connections = {}
    runner = web.AppRunner(
        _application(link, token, connections),
        handler_cancellation=True,
        keepalive_timeout=_REQUEST_SECONDS,
        lingering_time=_LINGER_SECONDS,
        max_line_size=_MOST_HEAD_BYTES,
        max_field_size=_MOST_HEAD_BYTES,
        auto_decompress=False,
        logger=log,
    )
    await runner.setup()
    assert runner.server
    new_connection = partial(Connection, runner.server, connections)
    while True:  # at boot the address may not be there yet, and a full disk may be cleared
        trouble = f"write {token.path}"
        try:
            token.current()
            trouble = f"listen on {address}"
            hosts = None if host == "::" else host  # None is IPv4, and IPv6 if there is any
            server = await asyncio.get_running_loop().create_server(new_connection, hosts, port)
        except OSError as error:
            log.warning("The page cannot %s, and will try again: %s", trouble, error.strerror)
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            command = f"remote --web {shlex.quote(address)}"
            log.info("The page is on %s. For its link: %s", address, as_typed(command))
            await server.serve_forever()


def _application(link: Link, token: Token, connections: Connections) -> web.Application:
    @web.middleware
    async def within_limits(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.transport not in list(connections)[:MOST_CONNECTIONS]:
            cause = f"Too many connections: the limit is {MOST_CONNECTIONS}."
            return _closing(refusal(HTTPStatus.SERVICE_UNAVAILABLE, cause))
        if "Transfer-Encoding" in request.headers:
            return _closing(refusal(HTTPStatus.LENGTH_REQUIRED, "Send a Content-Length."))
        most_bytes = max(MOST_BODY_BYTES, _MOST_BYTES_A_CELL * link.wall.world.board.cells.size)
        if (request.content_length or 0) > most_bytes:
            cause = f"Too large: the limit is {most_bytes // 1024} KB."
            return _closing(refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause))
        try:
            return await handler(request)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
            return _closing(refusal(HTTPStatus(error.status), "There is no such call."))

    largest_body_bytes = _MOST_BYTES_A_CELL * MOST_BOARD_CELLS
    app = web.Application(middlewares=[within_limits], client_max_size=largest_body_bytes + 1)
    policy = _POLICY.format(link.wall.settings.remotes.web_frame_origin or "'none'")
    app.on_response_prepare.append(partial(_add_headers, policy))
    app.router.add_get("/{p:[Pp]}/{code:[A-Za-z0-9]{1,40}}", _scanned)
    app.router.add_post("/api/pair", partial(_pair, link, token))
    for name in _PAGE:
        app.router.add_get("/" if name == "index.html" else f"/{name}", partial(_page_file, name))
    for method, path, handler in Api(link, token).calls():
        guarded = partial(_for_the_owner, token, connections, handler)
        app.router.add_route(method, f"/api/{path}", guarded)
    return app


async def _page_file(name: str, _request: web.Request) -> web.Response:
    kind = _CONTENT_TYPES[Path(name).suffix]
    return _closing(web.Response(body=_PAGE[name], headers={"Content-Type": kind}))


async def _scanned(request: web.Request) -> web.Response:
    """Redirect a scanned QR link to the page, so a link preview cannot use up its one-time code."""
    location = f"../#pair={request.match_info['code']}"
    return _closing(web.Response(status=HTTPStatus.FOUND, headers={"Location": location}))


async def _pair(link: Link, token: Token, request: web.Request) -> web.Response:
    code = ""
    if (request.content_length or 0) <= _MOST_PAIRING_BYTES:
        with contextlib.suppress(TimeoutError, ConnectionError, ValueError, LookupError, TypeError):
            async with asyncio.timeout(_REQUEST_SECONDS):
                code = str(json.loads(await request.read())["code"])
    if link.pairing.admits(code, link.wall.now):
        return _closing(web.json_response({"token": token.current()}))
    cause = "That code is used up, or too old. Hold the wall's knob for five seconds for a new one."
    return _closing(refusal(HTTPStatus.FORBIDDEN, cause))


async def _for_the_owner(
    token: Token, connections: Connections, handler: Handler, request: web.Request
) -> web.StreamResponse:
    if not token.admits(request.headers):
        response = refusal(HTTPStatus.UNAUTHORIZED, _HOW_TO_GET_IN)
        response.headers["WWW-Authenticate"] = "Bearer"
        return _closing(response)
    connection = connections[request.transport]
    connection.serves_the_owner = True
    try:
        async with asyncio.timeout(_REQUEST_SECONDS):
            await request.read()
        connection.expect_a_request()
        return await handler(request)
    except (TimeoutError, ConnectionError):
        cause = f"A request has {_REQUEST_SECONDS} s to arrive."
        return _closing(refusal(HTTPStatus.REQUEST_TIMEOUT, cause))
    except web.HTTPLengthRequired:
        return refusal(HTTPStatus.LENGTH_REQUIRED, "Send a body, with a Content-Length.")
    except TooManyError as error:
        return refusal(HTTPStatus.TOO_MANY_REQUESTS, str(error))
    except InputError as error:
        field = error.key if isinstance(error, SettingError) else None
        return refusal(HTTPStatus.BAD_REQUEST, str(error), field)
    finally:
        connection.serves_the_owner = False


def _closing(response: web.Response) -> web.Response:
    """Close the connection after this response, so that strangers cannot hold one open."""
    response.force_close()
    return response


async def _add_headers(policy: str, _request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS | {"Content-Security-Policy": policy})


class Connection(asyncio.Protocol):
    """A wrapper round aiohttp's connections that limits their number and the size of headers."""

    def __init__(self, server: web.Server, connections: Connections) -> None:
        self.serves_the_owner = False  # True while an authorised request is being handled
        self._http, self._connections = server(), connections
        self._head: bytes | None = b""  # a request's headers so far, or None once they are complete
        self._is_refused = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        idle = [other for other in self._connections.values() if not other.serves_the_owner]
        if idle and len(self._connections) >= MOST_CONNECTIONS:
            idle[0].hang_up()
        self._connections[transport] = self
        self._http.connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._connections.pop(self._transport, None)
        self._http.connection_lost(error)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def data_received(self, data: bytes) -> None:
        if self._is_refused:
            return
        if self._head is not None:
            head, end, _body = (self._head + data).lstrip().partition(b"\r\n\r\n")
            if len(head) > _MOST_HEAD_BYTES or head.count(b"\n") > _MOST_HEADERS:
                self._refuse_the_head()
                return
            self._head = None if end else head
        self._http.data_received(data)

    def expect_a_request(self) -> None:
        self._head = b""

    def hang_up(self) -> None:
        self._connections.pop(self._transport, None)
        self._transport.abort()

    def _refuse_the_head(self) -> None:
        """Refuse oversized headers with a 431 in JSON, where aiohttp would send a plain 400."""
        self._is_refused = True
        body = json.dumps({"error": "The headers are too long."})
        headers = _HEADERS | {"Content-Type": "application/json", "Content-Length": len(body)}
        lines = ["HTTP/1.0 431 Request Header Fields Too Large"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        self._transport.write("\r\n".join([*lines, "", body]).encode())
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, self.hang_up)
