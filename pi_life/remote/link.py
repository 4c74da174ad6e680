"""Start the phone page's server and the MQTT client, so that a fault in either spares the wall."""

import gc
import importlib
import logging
import math
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pi_life.errors import InputError
from pi_life.grid import Frame
from pi_life.patterns.library import Library
from pi_life.picture.picture import Picture
from pi_life.remote.pairing import Pairing
from pi_life.settings import forms
from pi_life.settings.check import live_change
from pi_life.settings.forms import Colour
from pi_life.settings.model import RemoteSettings
from pi_life.wall.commands import Change, Send
from pi_life.wall.wall import Snapshot

COMMANDS_A_SECOND = 400
_SHORTEST_FRAME_SECONDS = 1 / 15
_CELLS_A_SECOND = 500_000  # a very large board gets fewer frames

log = logging.getLogger(__name__)


class Shot(NamedTuple):
    frame: Frame
    background: Colour


class TooManyError(InputError):
    """Remote commands are arriving faster than the rate limit allows."""


class Link:
    def __init__(
        self,
        send: Send,
        wall: Snapshot,
        picture: Picture,
        library: Library,
        backup: Callable[[Snapshot], BinaryIO],
        saving_problem: Callable[[], str | None],
    ) -> None:
        """Connect remote controls to the wall. `picture` draws the board for the phone page."""
        # The page needs a picture of its own, because a screen does not dim as LEDs do.
        self.send, self.wall, self.library = send, wall, library
        self.backup, self.saving_problem, self.pairing = backup, saving_problem, Pairing(send)
        self.viewers = 0
        self.shot: Shot | None = None  # only while there are viewers
        self._picture, self._next_shot_at = picture, -math.inf
        self._lock = threading.Lock()
        self._spent_until = -math.inf

    def update(self, wall: Snapshot, now: float) -> float:
        """Store the wall's state, draw it for any open page, and return when to draw next."""
        self.wall = wall
        self.pairing.attend(wall)
        if not self.viewers:
            self.shot = None
            return math.inf
        if self.shot is None or now >= self._next_shot():
            self.shot = Shot(self._picture.frame(now), self._picture.background(now))
            self._next_shot_at = now + self.frame_seconds
        return self._next_shot()

    @property
    def frame_seconds(self) -> float:
        return max(_SHORTEST_FRAME_SECONDS, self.wall.world.board.cells.size / _CELLS_A_SECOND)

    def _next_shot(self) -> float:
        return max(self._next_shot_at, self._picture.next_change(self.frame_seconds))

    def change(self, given: Mapping[str, object]) -> Change:
        return Change(live_change(given, self.wall.settings, self.wall.stamps))

    def spend(self, commands: int = 1) -> None:
        """Count incoming commands, and raise TooManyError if they exceed the rate limit."""
        with self._lock:
            now = time.monotonic()
            spent_until = max(self._spent_until, now - 1) + commands / COMMANDS_A_SECOND
            if spent_until > now:
                raise TooManyError(f"Too many commands: the limit is {COMMANDS_A_SECOND} a second.")
            self._spent_until = spent_until


def start_remotes(link: Link, settings: RemoteSettings, state_folder: Path) -> None:
    importing = threading.Lock()  # two threads that import at once may get half-made modules

    def serve(name: str) -> None:
        try:
            with importing:
                remote = importlib.import_module(f"pi_life.remote.{name}")
            gc.freeze()  # spare the garbage collector from scanning the new modules
            remote.serve(link, state_folder)
        except Exception as error:
            log.error("The %s remote has stopped, and the wall goes on: %s", name, error)

    sys.setswitchinterval(0.001)  # how long a busy remote may keep the loop waiting
    for name, is_wanted in (("web", settings.web), ("mqtt", settings.mqtt_host)):
        if is_wanted:
            threading.Thread(target=serve, args=[name], daemon=True).start()


def page_url(web: str) -> str:
    """Return the phone page's URL, without its secret token, given the `web` setting."""
    host, port = forms.address(web)
    if host in ("0.0.0.0", "::"):
        host = f"{socket.gethostname().partition('.')[0]}.local"
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}/"
