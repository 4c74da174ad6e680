"""Starts the remotes. Even their imports happen off the loop, and no fault in one reaches it."""

import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from pi_life.remote.link import Link
from pi_life.settings.model import RemoteSettings

log = logging.getLogger(__name__)


def start_remotes(link: Link, settings: RemoteSettings, state_folder: Path) -> None:
    def web() -> None:
        from pi_life.remote.web import serve

        serve(link, state_folder)

    def mqtt() -> None:
        from pi_life.remote.mqtt import serve

        serve(link, state_folder)

    sys.setswitchinterval(0.001)  # how long a busy remote may keep the loop waiting
    for wanted, remote in ((settings.web, web), (settings.mqtt_host, mqtt)):
        if wanted:
            threading.Thread(target=_contained, args=(remote,), daemon=True).start()


def _contained(remote: Callable[[], None]) -> None:
    try:
        remote()
    except Exception as error:
        log.error("The %s remote has stopped, and the wall goes on: %s", remote.__name__, error)
