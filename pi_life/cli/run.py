"""pi-life run: puts the parts together, in the order that privileges demand."""

import contextlib
import gc
import importlib
import logging
import math
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import click
import numpy as np
from PIL import Image

from pi_life.cli import devices
from pi_life.cli.devices import Interactive
from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, wall_store
from pi_life.displays.curve import SCREEN
from pi_life.grid import MOST_TICKS, size_text
from pi_life.remote.link import Link, start_remotes
from pi_life.settings.model import RemoteSettings, Settings
from pi_life.settings.precedence import Sources
from pi_life.storage.backup import Backup, backup_bytes, own_files
from pi_life.storage.saver import Saver
from pi_life.storage.state import State, state_of_the_wall
from pi_life.system.account import as_owner_of, is_root
from pi_life.system.files import state_folder
from pi_life.system.journal import Watchdog
from pi_life.system.machine import Machine
from pi_life.wall.commands import Command
from pi_life.wall.loop import Clock, Loop
from pi_life.wall.wall import Snapshot

_ALWAYS = (
    "astral.sun",
    "encodings.idna",
    "encodings.utf_8_sig",
    "numpy.ma",
    "traceback",
    "zoneinfo",
)

log = logging.getLogger(__name__)


@command_with_settings()
@click.option(
    "--ticks", type=click.IntRange(0, MOST_TICKS), metavar="N", help="Stop after so many ticks."
)
def run(sources: Sources, ticks: int | None) -> None:
    """Show Life on the LED panel, in a window or in the terminal."""
    with assembled(Start(sources), devices.command_queue(), Clock()) as loop:
        loop.run(math.inf if ticks is None else ticks)


@contextlib.contextmanager
def assembled(
    start: Start, queue: SimpleQueue[Command], clock: Clock, status: str = ""
) -> Iterator[Loop]:
    """The whole wall, with its first frame on show. It is saved and shut down on the way out."""
    machine, folder = Machine(), state_folder()
    sources, settings = start.sources, start.sources.settings
    start.check()  # all that does not depend on the display, before a pin is touched

    with contextlib.ExitStack() as opened:
        shape = devices.likely_shape(start, machine)
        display = opened.enter_context(devices.display(settings, machine, shape, queue.put))
        if machine.is_pi or not (isinstance(display, Interactive) and display.has_knob):
            opened.enter_context(devices.controls_once_free(settings, machine, queue.put))
        start.check(display.shape)
        preload_if_out_of_reach(settings.remotes, folder)
        devices.give_up_root(settings.panel)

        store = wall_store(start.sources) if settings.life.seed is None else None
        saved = store.read() if store else State()
        wall = start.wall(display.shape, saved, clock.date())
        size, generation = size_text(display.shape), wall.world.board.generation
        log.info(
            "Life on %s cells, from generation %d.%s", size, generation, _why_still(wall.settings)
        )

        loop = Loop(wall, display, queue, clock)
        saver = Saver(store, sources, saved, wall.snapshot(), queue.put) if store else None
        if saver:
            loop.listeners.append(saver.attend)
            opened.callback(lambda: saver.close(wall.snapshot()))
        if isinstance(display, Interactive):
            loop.listeners.append(display.attend)
        if "NOTIFY_SOCKET" in os.environ:
            watchdog = Watchdog(status)
            loop.listeners.append(lambda _snapshot, now: watchdog.report_if_due(now))
        if settings.remotes.web or settings.remotes.mqtt_host:
            picture = wall.picture_for(SCREEN, clock.now())
            link = Link(
                queue.put, wall.snapshot(), picture, start.library, partial(_backup, start, saver)
            )
            loop.listeners.append(link.update)
            start_remotes(link, settings.remotes, folder)
        gc.freeze()  # or a full collection of all that has been loaded would stall a small Pi
        yield loop


def _backup(start: Start, saver: Saver | None, wall: Snapshot) -> bytes:
    """Of the wall as it is now, also where it is not saved."""
    files = own_files(start.sources, start.library.files, state_folder())
    state = state_of_the_wall(wall, saver.choices_on(wall) if saver else {})
    return backup_bytes(Backup(state, files))


def _why_still(settings: Settings) -> str:
    if not settings.picture.on:
        return " The wall is off: a click of the knob, or --on, turns it on."
    return " It is paused: turn the knob, or give --tick." if settings.life.paused else ""


def preload_if_out_of_reach(remotes: RemoteSettings, state_folder: Path) -> None:
    """Only then, since it holds the first frame up."""
    if not is_root():
        return
    with as_owner_of(state_folder):
        files = (os.__file__, np.__file__, __file__)
        if all(os.access(file, os.R_OK, effective_ids=True) for file in files):
            return
    modules = list(_ALWAYS)
    if remotes.web:
        modules += ["pi_life.remote.web", "segno"]
        Image.preinit()
    if remotes.mqtt_host:
        modules.append("pi_life.remote.mqtt")
    for module in modules:
        importlib.import_module(module)
