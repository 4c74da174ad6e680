"""The page for phones, and the JSON API under it."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
from microdot import Microdot, Request, Response

from pi_life.commands import (
    Acknowledge,
    Action,
    Load,
    Reseed,
    Restore,
    Return,
    Show,
    Stamp,
    Step,
    Undo,
)
from pi_life.errors import InputError, SettingError, printable
from pi_life.geometry import centre_of
from pi_life.patterns.pattern import Pattern
from pi_life.patterns.reader import parse_pattern
from pi_life.patterns.writer import rle_of
from pi_life.remote.link import Link, TooManyError
from pi_life.remote.server import Server, as_json, refusal
from pi_life.remote.stream import MOST_VIEWERS, Stream
from pi_life.remote.token import Token
from pi_life.remote.views import boards_of, sightings_of, state_of
from pi_life.settings import forms
from pi_life.settings.check import checked

_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_FILES = {
    name: (files("pi_life.remote") / "page" / name).read_bytes() for name, _ in _PAGE.values()
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_FILE_COSTS = 40  # commands, against the limit on their rate
_MOST_JSON_BYTES = 4096

Handler = Callable[[Request], Awaitable[Response]]


class Api:
    def __init__(self, link: Link, token: Token) -> None:
        self._link, self._token, self._stream = link, token, Stream(link)
        self.app = Microdot()
        for path, (name, kind) in _PAGE.items():
            content = _FILES[name]
            self.app.get(path)(partial(_file, content, f"{kind}; charset=utf-8"))
        calls: list[tuple[str, str, Handler]] = [
            ("GET", "state", self._state),
            ("PATCH", "state", self._change),
            ("POST", "stamp", self._stamp),
            ("POST", "pattern", self._pattern),
            ("POST", "reseed", self._reseed),
            ("POST", "step", partial(self._done, Step())),
            ("POST", "undo", self._undo),
            ("POST", "show", self._show),
            ("POST", "return", partial(self._done, Return())),
            ("GET", "boards", self._earlier_boards),
            ("GET", "sightings", self._sightings),
            ("POST", "restore", self._restore),
            ("PUT", "board.rle", self._load),
            ("GET", "board.rle", self._board),
            ("GET", "stream", self._watch),
        ]
        for method, path, handler in calls:
            self.app.route(f"/api/{path}", methods=[method])(partial(self._guarded, handler))
        self.app.after_request(_secured)
        for status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
            self.app.errorhandler(status)(partial(_no_such_call, status))

    def _admits(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self._token.accepts(offered.strip())

    async def _guarded(self, handler: Handler, request: Request) -> Response:
        if not self._admits(request):
            response = refusal(HTTPStatus.UNAUTHORIZED, "Use the link from 'pi-life remote'.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        try:
            return await handler(request)
        except TooManyError as error:
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, str(error))
        except InputError as error:
            field = error.key if isinstance(error, SettingError) else None
            return refusal(HTTPStatus.BAD_REQUEST, str(error), field)

    async def _state(self, _request: Request) -> Response:
        return as_json(state_of(self._link.wall))

    async def _change(self, request: Request) -> Response:
        return await self._done(self._link.change(_json(request)), request)

    async def _stamp(self, request: Request) -> Response:
        given = _json(request)
        height, width = self._link.wall.world.board.shape
        for key in given.keys() - {"x", "y"}:
            raise SettingError(key, "a stamp takes x and y, or nothing for the cursor.")
        if not given:
            return await self._done(Stamp(), request)
        place = _coordinate(given, "y", height), _coordinate(given, "x", width)
        return await self._done(Stamp(place), request)

    async def _pattern(self, request: Request) -> Response:
        shape = self._link.wall.world.shape
        cells = self._pattern_in(request).as_stamp(shape)
        return await self._done(Stamp(centre_of(shape), cells), request)

    async def _load(self, request: Request) -> Response:
        world = self._link.wall.own_world
        layout = self._pattern_in(request).layout(self._link.wall.world.shape, world.edges)
        return await self._done(Load(layout), request)

    async def _show(self, request: Request) -> Response:
        if "name" in request.args:
            name, pattern = self._link.library.named(request.args["name"])
        else:
            pattern = self._pattern_in(request)
            name = pattern.name
        layout = pattern.layout(self._link.wall.world.shape, self._link.wall.own_world.edges)
        if "edges" in request.args:
            layout = layout._replace(**checked({"edges": request.args["edges"]}))
        return await self._done(Show(name, layout), request)

    async def _undo(self, request: Request) -> Response:
        if not self._link.wall.history.undos and not self._link.wall.showing:
            return refusal(HTTPStatus.CONFLICT, "There is nothing to undo.")
        return await self._done(Undo(), request)

    async def _earlier_boards(self, _request: Request) -> Response:
        return as_json(boards_of(self._link.wall))

    async def _sightings(self, _request: Request) -> Response:
        self._link.spend(_FILE_COSTS)
        return as_json(await asyncio.to_thread(sightings_of, self._link.wall))

    async def _restore(self, request: Request) -> Response:
        earlier = self._link.wall.history.find(request.args.get("id", ""))
        return await self._done(Restore(earlier), request)

    def _pattern_in(self, request: Request) -> Pattern:
        self._link.spend(_FILE_COSTS)
        return parse_pattern(request.body or b"", "The pattern", "yours")

    async def _reseed(self, request: Request) -> Response:
        return await self._done(Reseed(), request)

    async def _board(self, _request: Request) -> Response:
        self._link.spend(_FILE_COSTS)
        board, settings = self._link.wall.world.board, self._link.wall.settings.life
        text = rle_of(board.cells, settings.rule, settings.edges, board.generation)
        return Response(text, headers={"Content-Disposition": 'attachment; filename="pi-life.rle"'})

    async def _watch(self, request: Request) -> Response:
        if self._link.viewers >= MOST_VIEWERS:
            message = f"Too many viewers: the limit is {MOST_VIEWERS}."
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)
        events: Any = self._stream.events(lambda: not request.g.hung_up() and self._admits(request))
        return Response(events, headers={"Content-Type": "text/event-stream"})

    async def _done(self, action: Action, request: Request) -> Response:
        """Answers with the state as the action has left it."""
        self._link.spend()
        applied = asyncio.Event()
        self._link.send(action)
        self._link.send(
            Acknowledge(partial(asyncio.get_running_loop().call_soon_threadsafe, applied.set))
        )
        await applied.wait()
        return await self._state(request)


def serve(link: Link, state_folder: Path) -> None:
    token = Token(state_folder)
    token.current()
    server = Server(Api(link, token).app)
    asyncio.run(server.serve(*forms.address(link.wall.settings.remotes.web or "")))


async def _file(content: bytes, kind: str, _request: Request) -> Response:
    return Response(content, headers={"Content-Type": kind})


async def _no_such_call(status: HTTPStatus, _request: Request) -> Response:
    return refusal(status, "There is no such call.")


async def _secured(_request: Request, response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _json(request: Request) -> dict[str, object]:
    body = request.body or b"{}"
    if len(body) > _MOST_JSON_BYTES:
        raise InputError(f"Too large: the limit for JSON is {_MOST_JSON_BYTES} bytes.")
    try:
        return msgspec.json.decode(body, type=dict[str, object])
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"Send a JSON object. {printable(str(error), 100)}") from None


def _coordinate(given: dict[str, object], key: str, side: int) -> int:
    value = given.get(key)
    if type(value) is not int or not 0 <= value < side:
        raise SettingError(key, f"give a whole number from 0 to {side - 1}.")
    return value
