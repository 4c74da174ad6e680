"""Starts the remotes. Even their imports happen off the loop, and no fault in one reaches it."""

import contextlib
import importlib
import logging
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from pi_life.remote.link import Link
from pi_life.settings.model import RemoteSettings

log = logging.getLogger(__name__)


def start_remotes(link: Link, settings: RemoteSettings, state_folder: Path) -> None:
    def serve(name: str, remote: ModuleType) -> None:
        with _contained(name):
            remote.serve(link, state_folder)

    def start_in_turn() -> None:
        """The page first, so that it is there when Home Assistant links to it."""
        for name, wanted in (("web", settings.web), ("mqtt", settings.mqtt_host)):
            if wanted:
                with _contained(name):
                    remote = importlib.import_module(f"pi_life.remote.{name}")
                    threading.Thread(target=serve, args=(name, remote), daemon=True).start()

    sys.setswitchinterval(0.001)  # how long a busy remote may keep the loop waiting
    threading.Thread(target=start_in_turn, daemon=True).start()


@contextlib.contextmanager
def _contained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.error("The %s remote has stopped, and the wall goes on: %s", name, error)
