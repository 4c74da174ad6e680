"""The only place that picks a display and opens the pins. Each is imported once chosen."""

import contextlib
import importlib.util
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Protocol, runtime_checkable

from pi_life.controls.free_pins import Wiring
from pi_life.displays import Display
from pi_life.errors import DeviceError, InputError
from pi_life.grid import Shape
from pi_life.settings.model import ControlSettings, PanelSettings, Settings
from pi_life.system.account import drop_root
from pi_life.system.machine import Machine
from pi_life.wall.commands import Command, Quit, Resize, Send
from pi_life.wall.wall import Snapshot

log = logging.getLogger(__name__)


@runtime_checkable
class Interactive(Protocol):
    """A display with events of its own, which it must see to on the loop's thread."""

    has_knob: bool

    def attend(self, wall: Snapshot, now: float) -> float: ...


def command_queue() -> SimpleQueue[Command]:
    """A signal to stop comes through it too, so that the wall is saved and the panel blanked."""
    queue = SimpleQueue[Command]()
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda *_: queue.put(Quit()))
    return queue


def chosen_display(settings: Settings, machine: Machine) -> str:
    """It stays "auto" only where it is between the window and the terminal."""
    has_driver = machine.is_pi and importlib.util.find_spec("rgbmatrix")
    return (
        "matrix" if settings.display.display == "auto" and has_driver else settings.display.display
    )


def check_display(settings: Settings, machine: Machine) -> None:
    """Raises what opening it would, as far as that can be told while it is in use."""
    match chosen_display(settings, machine):
        case "matrix":
            from pi_life.displays.hub75.matrix import options_for
            from pi_life.displays.hub75.preflight import checked_driver

            options_for(checked_driver(settings.panel, machine), settings.panel)
        case "piomatter":
            from pi_life.displays.hub75.piomatter import checked_piomatter

            checked_piomatter(settings.panel, machine)


def display(
    settings: Settings, machine: Machine, shape: Shape, send: Send
) -> contextlib.AbstractContextManager[Display]:
    chosen = chosen_display(settings, machine)
    if chosen in ("matrix", "piomatter"):
        if settings.life.size:
            log.info(
                "size is not used: a panel's size comes from led_rows, led_cols and led_chain."
            )
        return _panel(chosen, settings.panel, machine)
    if chosen == "wled":
        from pi_life.displays.wled import Wled

        given_shape = shape if settings.life.size else None
        host = settings.display.wled_host or ""
        return contextlib.closing(Wled(host, given_shape, shape, lambda new: send(Resize(new))))
    if chosen == "window" or (chosen == "auto" and _has_screen()):
        try:
            from pi_life_simulator.window import Window

            return contextlib.closing(Window(settings, shape, send))
        except (DeviceError, InputError) as error:
            if chosen == "window":
                raise
            log.info("Using the terminal. %s", error)
    from pi_life.displays.terminal import Terminal

    return contextlib.closing(Terminal(shape))


@contextlib.contextmanager
def _panel(driver_name: str, panel: PanelSettings, machine: Machine) -> Iterator[Display]:
    from pi_life.displays.hub75.preflight import checked_driver, claim_panel

    opener: Callable[[ModuleType, PanelSettings], Display]
    if driver_name == "piomatter":
        from pi_life.displays.hub75.piomatter import Piomatter, checked_piomatter

        opener, driver = Piomatter, checked_piomatter(panel, machine)
    else:
        from pi_life.displays.hub75.matrix import Matrix

        opener, driver = Matrix, checked_driver(panel, machine)
    with (
        claim_panel() if machine.is_pi else contextlib.nullcontext(),
        contextlib.closing(opener(driver, panel)) as opened,
    ):
        yield opened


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
