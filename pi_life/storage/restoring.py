"""How `pi-life boards --restore` reaches the wall, whether it is running or not: by a note."""

import contextlib
import logging
import math

from pi_life.commands import Restore, Send
from pi_life.errors import InputError
from pi_life.storage.store import Store
from pi_life.system.files import replacing

_LOOK_SECONDS = 1.0

log = logging.getLogger(__name__)


class RestoreNote:
    def __init__(self, store: Store) -> None:
        self._store, self.path = store, store.path.with_suffix(".restore")
        self._next_look = 0.0

    def leave(self, board_id: str) -> None:
        self.path.parent.mkdir(exist_ok=True)
        with replacing(self.path) as file:
            file.write(board_id.encode())

    def act_on_any(self, send: Send, now: float) -> float:
        """It asks for no wake-up of its own: the loop turns at least once a second."""
        if now >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            with contextlib.suppress(OSError):
                self._act(send)
        return math.inf

    def _act(self, send: Send) -> None:
        board_id = self.path.read_text(errors="replace")
        self.path.unlink()
        try:
            send(Restore(self._store.peek().history.find(board_id)))
        except InputError as error:
            log.warning("Nothing was restored. %s", error)
