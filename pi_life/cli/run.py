"""The `run` command starts the wall. It opens the hardware as root, then stops being root."""

import contextlib
import gc
import importlib
import logging
import math
import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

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
from pi_life.storage.backup import as_backup, opened_backup
from pi_life.storage.saver import IS_A_COPY, Saver, StartAgain
from pi_life.storage.state import state_to_save
from pi_life.system import journal
from pi_life.system.account import as_owner_of, is_root
from pi_life.system.files import state_folder
from pi_life.system.lock import Lock, restore_lock, wall_lock
from pi_life.system.machine import Machine
from pi_life.wall.commands import Command
from pi_life.wall.loop import Clock, Loop
from pi_life.wall.wall import Snapshot

START_AGAIN_STATUS = 75  # the unit's RestartForceExitStatus
_TRY_THE_LOCK_SECONDS = 0.2
_TITLE_OF_A_COPY = "pi-life: a copy of the wall, which is not saved"
_ALWAYS = (
    "astral.sun",
    "encodings.idna",
    "encodings.utf_8_sig",
    "numpy.ma",
    "numpy.random",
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
    with (
        holding_the_wall(sources, waits=False) as lock,
        assembled(Start(sources), devices.command_queue(), Clock(), lock) as loop,
    ):
        loop.run(math.inf if ticks is None else ticks)


@contextlib.contextmanager
def holding_the_wall(sources: Sources, waits: bool) -> Iterator[Lock | None]:
    """Yield the lock needed to save the wall, or None if this run saves nothing.

    If a backup is restored during the `with` block, this restarts the program. Callers must read
    the config inside the block, because a restore may be changing it before the lock is taken.
    """
    lock, was_root = wall_lock() if "seed" not in sources.flags else None, is_root()
    # If the lock cannot be created, saves will fail too. The saver reports that, and retries.
    with as_owner_of(state_folder()), contextlib.suppress(OSError):
        while lock and ((is_restoring := restore_lock().is_held_by_another()) or not lock.take()):
            if not waits and not is_restoring:
                log.warning(IS_A_COPY)
                lock = None
                break
            log.info("Waiting until another pi-life lets go of the wall.")
            journal.ask_for_more_time()
            time.sleep(_TRY_THE_LOCK_SECONDS)
    try:
        yield lock
    except StartAgain:
        if was_root and not is_root():  # only a new process has root, which a panel needs
            log.info("The saved wall has changed, and must be started again.")
            sys.exit(START_AGAIN_STATUS)
        os.execv(sys.executable, sys.orig_argv)
    finally:
        if lock:
            lock.release()


@contextlib.contextmanager
def assembled(
    start: Start, queue: SimpleQueue[Command], clock: Clock, lock: Lock | None, status: str = ""
) -> Iterator[Loop]:
    """Build the wall, show its first frame and yield its main loop. Save the wall at the end."""
    machine, folder = Machine(), state_folder()
    sources, settings = start.sources, start.sources.settings
    start.check()  # find what faults we can before any pin is touched

    with contextlib.ExitStack() as opened:
        shape = devices.likely_shape(start, machine)
        title = _TITLE_OF_A_COPY if lock is None and settings.life.seed is None else "pi-life"
        display = opened.enter_context(devices.display(settings, machine, shape, queue.put, title))
        if machine.is_pi or not (isinstance(display, Interactive) and display.has_knob):
            opened.enter_context(devices.controls_once_free(settings, machine, queue.put))
        start.check(display.shape)
        preload_if_out_of_reach(settings.remotes, folder)
        devices.give_up_root(settings.panel)

        saver = Saver(wall_store(sources), sources, lock, queue.put)
        wall = start.wall(display.shape, saver.opened, clock.date())
        size, generation = size_text(display.shape), wall.world.board.generation
        log.info(
            "Life on %s cells, from generation %d.%s", size, generation, _why_still(wall.settings)
        )

        loop = Loop(wall, display, queue, clock)
        saver.begin(wall.snapshot())
        loop.listeners.append(saver.attend)
        opened.callback(lambda: saver.close(wall.snapshot()))
        if isinstance(display, Interactive):
            loop.listeners.append(display.attend)
        if "NOTIFY_SOCKET" in os.environ:
            watchdog = journal.Watchdog(status)
            loop.listeners.append(lambda _snapshot, now: watchdog.report_if_due(now))
        if settings.remotes.web or settings.remotes.mqtt_host:
            picture = wall.picture_for(SCREEN, clock.now())
            backup = partial(_backup, start, saver)
            link = Link(queue.put, wall.snapshot(), picture, start.library, backup, saver.problem)
            loop.listeners.append(link.update)
            start_remotes(link, settings.remotes, folder)
        gc.freeze()  # a full collection of everything loaded so far would stall a small Pi
        yield loop


def _backup(start: Start, saver: Saver, wall: Snapshot) -> BinaryIO:
    state = state_to_save(wall, saver.choices_on(wall))
    return opened_backup(as_backup(state, start.sources, start.library.files))


def _why_still(settings: Settings) -> str:
    if not settings.picture.on:
        return " The wall is off: a click of the knob, or --on, turns it on."
    return " It is paused: turn the knob, or give --tick." if settings.life.paused else ""


def preload_if_out_of_reach(remotes: RemoteSettings, state_folder: Path) -> None:
    """Import modules early if their files will be unreadable once the program gives up root."""
    if not is_root():
        return
    with as_owner_of(state_folder):
        files = (os.__file__, np.__file__, __file__)
        if all(os.access(file, os.R_OK, effective_ids=True) for file in files):
            return
    modules = list(_ALWAYS)
    if remotes.web:
        modules += ["ifaddr", "pi_life.remote.web", "segno"]
        Image.preinit()
    if remotes.mqtt_host:
        modules.append("pi_life.remote.mqtt")
    for module in modules:
        importlib.import_module(module)
