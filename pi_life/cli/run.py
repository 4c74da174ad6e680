"""pi-life run: puts the parts together, in the order that privileges demand."""

import contextlib
import logging
import math
import os
import time
from pathlib import Path

from pi_life.board import Board
from pi_life.cli import devices
from pi_life.cli.start import Start
from pi_life.controls.pins import control_pins
from pi_life.displays import Interactive
from pi_life.errors import DeviceError
from pi_life.loop import Loop
from pi_life.patterns.pattern import size_text
from pi_life.remote.link import Link
from pi_life.remote.threads import start_remotes
from pi_life.settings.check import Values
from pi_life.settings.model import Settings
from pi_life.settings.sources import Sources
from pi_life.system.account import drop_root
from pi_life.system.files import claimed, state_folder
from pi_life.system.machine import Machine
from pi_life.system.memory import Memory
from pi_life.system.watchdog import Watchdog

log = logging.getLogger(__name__)


def run_wall(sources: Sources, ticks: int | None) -> None:
    queue, machine, folder = devices.command_queue(), Machine(), state_folder()
    settings, start = sources.settings, Start(sources)
    wiring = control_pins(settings) if settings.controls else None

    with contextlib.ExitStack() as opened:
        display = opened.enter_context(devices.display(settings, machine, start.shape, queue.put))
        if machine.is_pi or not (isinstance(display, Interactive) and display.has_knob):
            try:
                opened.enter_context(devices.controls(wiring, settings, machine, queue.put))
                log.info("Knob on GPIO %s, %s and %s; touch pad on GPIO %s.", *wiring or ())
            except DeviceError as error:
                log.info("No knob or touch pad: %s", error)
        drop_root(settings, folder)

        memory, (saved, choices) = _remembered(sources, folder, opened)
        wall = start.wall(display.shape, saved, choices, time.time())
        log.info("Life on %s cells, from generation %d.%s", size_text(display.shape),
                 wall.board.generation, _why_still(wall.settings))  # fmt: skip

        loop = Loop(wall, display, queue, math.inf if ticks is None else ticks)
        if memory:
            loop.listeners.append(memory)
            opened.callback(lambda: memory.close(wall.snapshot()))
        if isinstance(display, Interactive):
            loop.listeners.append(display.attend)
        if address := os.environ.get("NOTIFY_SOCKET"):
            loop.listeners.append(Watchdog(address))
        if settings.web or settings.mqtt_host:
            loop.listeners.append(Link(queue.put, lambda link: start_remotes(link, folder)))
        loop.run()


def _remembered(
    sources: Sources, folder: Path, opened: contextlib.ExitStack
) -> tuple[Memory | None, tuple[Board | None, Values]]:
    """The memory to save to, if any, and what it holds."""
    if sources.settings.seed is not None:
        return None, (None, {})
    memory = Memory(folder, sources)
    if opened.enter_context(claimed(folder)):
        return memory, memory.recall()
    log.info("Another pi-life is running, so this one will not be saved.")
    return None, memory.peek()


def _why_still(settings: Settings) -> str:
    if not settings.on:
        return " The wall is off: a long press, or --on, turns it on."
    return " It is paused: turn the knob, or give --tick." * settings.paused
