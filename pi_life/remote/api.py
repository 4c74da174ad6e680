"""Handle the calls of the JSON API, and stream frames to the page."""

import asyncio
import base64
import io
import re
import socket
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
import numpy as np
from aiohttp import web
from aiohttp.typedefs import Handler
from aiohttp.web import Request, Response
from PIL import Image

from pi_life.controls.stamping import roomiest_place
from pi_life.errors import InputError, SettingError, printable
from pi_life.grid import Place, Shape, centre_of, size_text
from pi_life.objects.diary import find_entry
from pi_life.objects.names import name_or_apgcode
from pi_life.patterns.pattern import Pattern
from pi_life.patterns.reader import name_of_file, parse_pattern
from pi_life.patterns.rle import rle_of
from pi_life.remote import views
from pi_life.remote.link import Link, Shot, page_url
from pi_life.remote.pairing import qr_code
from pi_life.remote.token import Token
from pi_life.settings.check import checked
from pi_life.system.command_line import as_typed
from pi_life.wall import commands
from pi_life.wall.commands import Acknowledge
from pi_life.wall.history import KeptBoard, find_board
from pi_life.wall.wall import Snapshot

_COMMANDS_A_FILE = 40  # a slow call counts as this many commands against the rate limit
_COMMANDS_A_THUMBNAIL, _THUMBNAIL_PIXELS = 2, 128
_ADDRESS = re.compile(r"https?://[!-\"$-~]{1,200}")  # ASCII, with no space and no #
_REPLAY_LEAD_TICKS = 6
_MOST_JSON_BYTES = 4096
_DIGITS = re.compile("[0-9]{1,15}")

Result = TypeVar("Result")

MOST_VIEWERS = 32
_HEARTBEAT_SECONDS = 5.0
_STALL_SECONDS = 30
_SEND_BUFFER_BYTES = 32 * 1024  # all that a stalled viewer can hold


class Api:
    def __init__(self, link: Link, token: Token) -> None:
        self._link, self._token, self._stream = link, token, Stream(link, token)
        self._reader = ThreadPoolExecutor(1, "patterns")

    def calls(self) -> list[tuple[str, str, Handler]]:
        patterns_in_the_library = partial(views.patterns_of, self._link.library)
        return [
            ("GET", "state", self._state),
            ("PATCH", "state", self._change),
            ("GET", "stream", self._stream.watch),
            ("GET", "night", partial(self._slow_view, views.night_of)),
            ("GET", "palettes", partial(self._slow_view, views.palettes_of)),
            ("POST", "stamp", self._stamp),
            ("POST", "reseed", partial(self._done, commands.Reseed())),
            ("POST", "bloom", partial(self._done, commands.Reseed(in_bloom=True))),
            ("POST", "step", partial(self._done, commands.Step())),
            ("POST", "undo", self._undo),
            ("GET", "patterns", partial(self._slow_view, patterns_in_the_library)),
            ("POST", "pattern", self._stamp_a_pattern),
            ("POST", "show", self._show),
            ("POST", "return", partial(self._done, commands.Return())),
            ("GET", "board.rle", self._download),
            ("PUT", "board.rle", self._load),
            ("GET", "boards", self._earlier_boards),
            ("GET", "thumbnail", self._thumbnail),
            ("GET", "backup", self._backup),
            ("GET", "link", self._link_for_another_phone),
            ("POST", "restore", self._restore),
            ("GET", "sightings", partial(self._slow_view, views.sightings_of)),
            ("GET", "guide", partial(self._slow_view, views.guide_of)),
            ("GET", "diary", partial(self._slow_view, views.diary_of)),
            ("GET", "objects", self._objects_near),
        ]

    async def _state(self, _request: Request) -> Response:
        return _as_json(_state_of(self._link))

    async def _slow_view(self, view: Callable[[Snapshot], object], _request: Request) -> Response:
        self._link.spend(_COMMANDS_A_FILE)
        return _as_json(await asyncio.to_thread(view, self._link.wall))

    async def _change(self, request: Request) -> Response:
        return await self._done(self._link.change(_json(await _required_body(request))), request)

    async def _stamp(self, request: Request) -> Response:
        given = _json(await request.read())
        for key in given.keys() - {"x", "y"}:
            raise SettingError(key, "a stamp takes x and y, or nothing for the cursor.")
        place = _place(given, self._link.wall.world.shape) if given else None
        return await self._done(commands.Stamp(place), request)

    async def _undo(self, request: Request) -> Response:
        def objection(wall: Snapshot) -> str | None:
            if "id" not in request.query:
                return None if wall.undo or wall.showing else "There is nothing to undo."
            if wall.showing or not wall.undo or wall.undo.id != request.query["id"]:
                return "That can no longer be undone, since the wall has been changed again."
            return None

        return await self._done(commands.Undo(), request, objection)

    async def _stamp_a_pattern(self, request: Request) -> Response:
        (_, pattern), world = await self._pattern_in(request), self._link.wall.world
        cells = pattern.as_stamp(world.shape)
        if request.query.keys() & {"x", "y"}:
            place, is_clear = _place_in_query(request, world.shape), True
        else:
            middle = centre_of(world.shape)
            place, is_clear = await asyncio.to_thread(roomiest_place, cells, world, middle)
        where = {"x": place[1], "y": place[0]}
        if not is_clear:
            answer = {"error": "There is no clearing, so it may crash.", "offer": "show"}
            return _as_json(answer | {"roomiest": where}, HTTPStatus.CONFLICT)
        stamp, rule = commands.Stamp(place, cells), str(pattern.laws()[0])
        return await self._done(stamp, request, pattern_rule=rule, stamped_at=where)

    async def _replay(self, request: Request) -> Response:
        self._link.spend(_COMMANDS_A_FILE)
        entry = find_entry(self._link.wall.diary, request.query["sighting"])
        if entry.prelude.shape != self._link.wall.world.shape:
            command = as_typed(f"record clip.webp --sighting {entry.id}")
            raise InputError(
                f"That was seen on a board of {size_text(entry.prelude.shape)}, and would not "
                f"arise on this one. For a clip: {command}"
            )
        world = entry.world_before(_REPLAY_LEAD_TICKS)
        return await self._done(commands.Show(name_or_apgcode(entry.apgcode), world), request)

    async def _show(self, request: Request) -> Response:
        if "sighting" in request.query:
            return await self._replay(request)
        (name, pattern), wall = await self._pattern_in(request), self._link.wall
        world = pattern.bare_world(wall.world.shape, wall.own_world.edges)
        if "edges" in request.query:
            world = world._replace(**checked({"edges": request.query["edges"]}))
        return await self._done(commands.Show(name, world), request)

    async def _download(self, _request: Request) -> Response:
        self._link.spend(_COMMANDS_A_FILE)
        world = self._link.wall.world
        text = rle_of(world.board.cells, world.rule, world.edges, world.board.generation)
        headers = {"Content-Disposition": 'attachment; filename="pi-life.rle"'}
        return Response(text=text, headers=headers)

    async def _load(self, request: Request) -> Response:
        (_, pattern), wall = await self._pattern_in(request), self._link.wall
        world = pattern.bare_world(wall.world.shape, wall.own_world.edges)
        return await self._done(commands.Load(world), request)

    async def _earlier_boards(self, _request: Request) -> Response:
        return _as_json(views.boards_of(self._link.wall))

    async def _thumbnail(self, request: Request) -> Response:
        board = find_board(self._link.wall.history.earlier, request.query.get("id", ""))
        self._link.spend(_COMMANDS_A_THUMBNAIL)
        return _as_json({"png": (await asyncio.to_thread(_thumbnail_of, board)).decode()})

    async def _backup(self, _request: Request) -> Response:
        self._link.spend(_COMMANDS_A_FILE)
        try:
            file = await self._read(self._link.backup, self._link.wall)
        except OSError as error:
            cause = f"The wall cannot make a backup: {error.strerror}."
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, cause)
        headers = {"Content-Disposition": 'attachment; filename="pi-life.backup"'}
        return Response(body=file, content_type="application/octet-stream", headers=headers)

    async def _link_for_another_phone(self, request: Request) -> Response:
        """Return a link to the phone page and its QR code, at the address the browser used."""
        self._link.spend(_COMMANDS_A_FILE)
        own_address = page_url(self._link.wall.settings.remotes.web or "")
        address = request.query.get("address") or own_address
        if not _ADDRESS.fullmatch(address):
            raise SettingError("address", "give the page's own, as in http://192.168.1.9:8080/.")
        link = f"{address}#{self._token.current()}"
        return _as_json({"link": link, "picture": views.picture_of(qr_code(link))})

    async def _restore(self, request: Request) -> Response:
        board = find_board(self._link.wall.history.earlier, request.query.get("id", ""))
        return await self._done(commands.Restore(board.id), request)

    async def _objects_near(self, request: Request) -> Response:
        place = _place_in_query(request, self._link.wall.world.shape)
        return await self._slow_view(partial(views.objects_of, near=place), request)

    async def _pattern_in(self, request: Request) -> tuple[str, Pattern]:
        """Return the name and pattern that a web request picks by name or uploads."""
        self._link.spend(_COMMANDS_A_FILE)
        if "name" in request.query:
            return await self._read(self._link.library.named, request.query["name"])
        file = printable(request.query.get("file", ""))
        body = await _required_body(request)
        source, name = file or "That text", name_of_file(file) or "your pattern"
        pattern = await self._read(parse_pattern, body, source, name)
        return pattern.name, pattern

    async def _read(self, reader: Callable[..., Result], *arguments: object) -> Result:
        """Run slow file work in a background thread. Jobs run one at a time, to save memory."""
        return await asyncio.get_running_loop().run_in_executor(self._reader, reader, *arguments)

    async def _done(
        self,
        action: commands.Action,
        request: Request,
        objection: Callable[[Snapshot], str | None] = lambda _wall: None,
        **more: object,
    ) -> Response:
        """Send the wall a command, and reply with its new state or why the command was refused."""
        self._link.spend()
        deadline, causes = request.headers.get("X-Deadline", ""), []

        def allows(wall: Snapshot) -> bool:
            is_late = _DIGITS.fullmatch(deadline) and _clock_ms() > int(deadline)
            causes.append("The wall was too slow. Try again." if is_late else objection(wall))
            return not causes[0]

        self._link.send(commands.Provided(action, allows))
        await _caught_up(self._link)
        if causes[0]:
            return refusal(HTTPStatus.CONFLICT, causes[0])
        return _as_json(_state_of(self._link) | more)


class Stream:
    """A stream of server-sent events that sends the state and the picture when they change."""

    def __init__(self, link: Link, token: Token) -> None:
        self._link, self._token = link, token
        self._shot: Shot | None = None
        self._frame_events = self._state_event = b""
        self._fresh_until = 0.0

    async def watch(self, request: Request) -> web.StreamResponse:
        if self._link.viewers >= MOST_VIEWERS:
            cause = f"Too many viewers: the limit is {MOST_VIEWERS}."
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, cause)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        response.force_close()
        if own_socket := request.get_extra_info("socket"):
            own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self._link.viewers += 1
        try:
            await response.prepare(request)
            if self._link.shot is None:  # the loop draws for the page only while it has a viewer
                await _caught_up(self._link)
                self._fresh_until = 0
            await self._send_events(response, request.headers)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            self._link.viewers -= 1
        return response

    async def _send_events(self, response: web.StreamResponse, headers: Mapping[str, str]) -> None:
        sent, heartbeat = (b"", b""), 0.0
        while self._token.admits(headers):
            latest, now = self._latest(), time.monotonic()
            news = b"".join(new for new, old in zip(latest, sent, strict=True) if new != old)
            if news or now >= heartbeat:
                sent, heartbeat = latest, now + _HEARTBEAT_SECONDS
                async with asyncio.timeout(_STALL_SECONDS):
                    await response.write(_event(b"clock", b"%d" % _clock_ms()) + news)
            await asyncio.sleep(self._fresh_until - time.monotonic())

    def _latest(self) -> tuple[bytes, bytes]:
        """Return the wall's latest state and picture, encoded once for all open phone pages."""
        shot, now = self._link.shot, time.monotonic()
        if now >= self._fresh_until:
            self._fresh_until = now + self._link.frame_seconds
            self._state_event = _event(b"state", msgspec.json.encode(_state_of(self._link)))
            if shot is not self._shot:
                self._shot, self._frame_events = shot, _events_of(shot) if shot else b""
        return self._state_event, self._frame_events


def _clock_ms() -> int:
    return round(1000 * time.monotonic())


def _state_of(link: Link) -> views.View:
    return views.state_of(link.wall) | {"not_saved": link.saving_problem()}


def _events_of(shot: Shot) -> bytes:
    background = _event(b"background", b"#" + bytes(shot.background).hex().encode())
    return background + _event(b"frame", _base64_png(Image.fromarray(shot.frame)))


def _thumbnail_of(board: KeptBoard) -> bytes:
    image = Image.fromarray(board.world.unpacked().board.cells.view(np.uint8) * np.uint8(255))
    image.thumbnail((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS), Image.Resampling.BOX)
    return _base64_png(image)


def _base64_png(image: Image.Image) -> bytes:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return base64.b64encode(png.getvalue())


def _event(name: bytes, data: bytes) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name, data)


async def _required_body(request: Request) -> bytes:
    if request.content_length is None:
        raise web.HTTPLengthRequired
    return await request.read()


def _json(body: bytes) -> dict[str, object]:
    if len(body) > _MOST_JSON_BYTES:
        raise InputError(f"Too large: the limit for JSON is {_MOST_JSON_BYTES} bytes.")
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, object])
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"Send a JSON object. {printable(str(error), 100)}") from None


def _place_in_query(request: Request, shape: Shape) -> Place:
    numbers = {key: int(text) for key, text in request.query.items() if _DIGITS.fullmatch(text)}
    return _place(numbers, shape)


def _place(given: Mapping[str, Any], shape: Shape) -> Place:
    for key, side in zip("yx", shape, strict=True):
        if type(given.get(key)) is not int or not 0 <= given[key] < side:
            raise SettingError(key, f"give a whole number from 0 to {side - 1}.")
    return given["y"], given["x"]


def _as_json(body: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    content = msgspec.json.encode(body)
    return Response(body=content, status=status.value, content_type="application/json")


def refusal(status: HTTPStatus, message: str, field: str | None = None) -> Response:
    return _as_json({"error": message, "field": field} if field else {"error": message}, status)


async def _caught_up(link: Link) -> None:
    """Wait until the wall has carried out every command sent so far, and reported its state."""
    done = asyncio.Event()
    link.send(Acknowledge(partial(asyncio.get_running_loop().call_soon_threadsafe, done.set)))
    await done.wait()
