"""The only place that picks a display and opens the pins. Each is imported once chosen."""

import contextlib
import importlib.util
import logging
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue

from pi_life.arrays import Shape
from pi_life.commands import Command, Quit, Send
from pi_life.controls.wiring import Wiring
from pi_life.displays import Display
from pi_life.errors import DeviceError, InputError
from pi_life.hub75.settings import PanelSettings
from pi_life.settings.model import ControlSettings, Settings
from pi_life.system.account import drop_root
from pi_life.system.machine import Machine

log = logging.getLogger(__name__)


def command_queue() -> SimpleQueue[Command]:
    """A signal to stop comes through it too, so that the wall is saved and the panel blanked."""
    queue = SimpleQueue[Command]()
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda *_: queue.put(Quit()))
    return queue


@contextlib.contextmanager
def matrix(settings: Settings, machine: Machine) -> Iterator[Display]:
    from pi_life.hub75.matrix import Matrix
    from pi_life.hub75.preflight import claim_panel, cleared_driver

    driver = cleared_driver(settings.panel, machine)
    if settings.life.size:
        log.info("size is not used: a panel's size comes from led_rows, led_cols and led_chain.")
    with (
        claim_panel() if machine.is_pi else contextlib.nullcontext(),
        contextlib.closing(Matrix(driver, settings.panel)) as panel,
    ):
        yield panel


def check_display(settings: Settings, machine: Machine) -> None:
    """Raises what opening it would, as far as that can be told while it is in use."""
    if settings.display.display == "matrix":
        from pi_life.hub75.matrix import options_for
        from pi_life.hub75.preflight import cleared_driver

        options_for(cleared_driver(settings.panel, machine), settings.panel)


def display(
    settings: Settings, machine: Machine, shape: Shape, send: Send
) -> contextlib.AbstractContextManager[Display]:
    unasked = settings.display.display == "auto"
    has_driver = unasked and machine.is_pi and importlib.util.find_spec("rgbmatrix")
    if settings.display.display == "matrix" or has_driver:
        return matrix(settings, machine)
    if settings.display.display == "window" or (unasked and _has_screen()):
        try:
            from pi_life_simulator.window import Window

            return contextlib.closing(Window(settings, shape, send))
        except (DeviceError, InputError) as error:
            if not unasked:
                raise
            log.info("Using the terminal. %s", error)
    from pi_life.displays.terminal import Terminal

    return contextlib.closing(Terminal(shape))


def controls(
    wiring: Wiring | None, settings: ControlSettings, machine: Machine, send: Send
) -> contextlib.AbstractContextManager[object]:
    """Raises DeviceError, with the reason, where there can be none."""
    if not settings.controls:
        raise DeviceError("they are turned off in the settings.")
    if wiring is None:
        raise DeviceError("the panels take all the pins.")
    if not machine.is_pi and not os.environ.get("GPIOZERO_PIN_FACTORY"):
        raise DeviceError("this is not a Raspberry Pi.")
    try:
        from pi_life.controls.gpio import open_controls

        return contextlib.closing(open_controls(wiring, settings, send))
    except ImportError as error:
        raise DeviceError(
            f"{error}. Try: sudo apt install python3-lgpio python3-gpiozero"
        ) from None


def give_up_root(panel: PanelSettings, state_folder: Path) -> None:
    if not panel.led_no_drop_privs:
        drop_root(state_folder, panel.led_drop_priv_user, panel.led_drop_priv_group)


def _has_screen() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    return sys.platform == "darwin" or any(map(os.environ.get, variables))
