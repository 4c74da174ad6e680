"""This module chooses and opens the display and the pins, importing only what it needs."""

import contextlib
import importlib.util
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from types import ModuleType
from typing import Protocol, runtime_checkable

from pi_life.cli.start import Start, saved_wall
from pi_life.controls.free_pins import Wiring, control_pins
from pi_life.displays import Display
from pi_life.displays.hub75.arrangement import wall_shape
from pi_life.errors import DeviceError, InputError, SettingError
from pi_life.grid import Shape
from pi_life.settings.model import PanelSettings, Settings
from pi_life.system.account import drop_root, user_and_group
from pi_life.system.files import state_folder
from pi_life.system.machine import ClaimedError, Machine
from pi_life.system.signals import on_stop
from pi_life.wall.commands import Command, Quit, Resize, Send
from pi_life.wall.wall import Snapshot

WAITING_FOR_THE_PINS = "wait for the pins"  # claimed while retrying, so the doctor can tell
_TRY_THE_PINS_SECONDS = 10

log = logging.getLogger(__name__)


@runtime_checkable
class Interactive(Protocol):
    """A display with its own mouse or key events, which must be handled on the main thread."""

    has_knob: bool

    def attend(self, wall: Snapshot, now: float) -> float: ...


def command_queue() -> SimpleQueue[Command]:
    """Return a queue for commands. A stop signal adds Quit to it, so the wall exits cleanly."""
    queue = SimpleQueue[Command]()
    on_stop(lambda _number: queue.put(Quit()))
    return queue


def chosen_display(settings: Settings, machine: Machine) -> str:
    """Return which display to use. A result of "auto" means a window, or else the terminal."""
    has_driver = machine.is_pi and importlib.util.find_spec("rgbmatrix")
    return (
        "matrix" if settings.display.display == "auto" and has_driver else settings.display.display
    )


def likely_shape(start: Start, machine: Machine) -> Shape:
    """Predict the display's height and width without opening it."""
    settings = start.sources.settings
    if chosen_display(settings, machine) in ("matrix", "piomatter"):
        return wall_shape(settings.panel)
    if not _is_for_a_wled_to_say(settings):
        return start.shape
    guess = start.shape
    with contextlib.suppress(DeviceError, IndexError):  # there is no saved wall to go by
        if settings.life.seed is None:
            guess = saved_wall(start.sources).boards[0].world.shape
    try:
        start.check(guess)
    except InputError:  # the guess may be what is wrong, so ask the device
        return _shape_of_the_wled(settings)
    return guess


def _is_for_a_wled_to_say(settings: Settings) -> bool:
    return settings.display.display == "wled" and not settings.life.size


def _shape_of_the_wled(settings: Settings) -> Shape:
    from pi_life.displays.wled_device import WledClient

    device = WledClient(settings.display.wled_host or "")
    try:
        return device.info().shape()
    except DeviceError as error:
        raise DeviceError(f"The WLED at {device.name} must tell its size, and {error}.") from None


def check_settings(start: Start, machine: Machine) -> None:
    """Raise any error that the settings would cause at startup, without opening the display."""
    settings, panel, shape = start.sources.settings, start.sources.settings.panel, None
    if _is_for_a_wled_to_say(settings):
        with contextlib.suppress(DeviceError):
            shape = _shape_of_the_wled(settings)
    elif chosen_display(settings, machine) not in ("auto", "window") or not settings.display.fit:
        shape = likely_shape(start, machine)
    start.check(shape)
    if panel.led_drop_priv_user or panel.led_drop_priv_group:
        user_and_group(state_folder(), panel.led_drop_priv_user, panel.led_drop_priv_group)


def check_display(settings: Settings, machine: Machine) -> None:
    """Raise any error in the panel's setup that can be found without opening the panel."""
    match chosen_display(settings, machine):
        case "matrix":
            from pi_life.displays.hub75.matrix import options_for
            from pi_life.displays.hub75.preflight import checked_driver

            options_for(checked_driver(settings.panel, machine), settings.panel)
        case "piomatter":
            from pi_life.displays.hub75.piomatter import checked_piomatter

            checked_piomatter(settings.panel, machine)


def display(
    settings: Settings, machine: Machine, shape: Shape, send: Send, title: str = "pi-life"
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

            return contextlib.closing(Window(settings, shape, send, title))
        except (DeviceError, InputError) as error:
            if chosen == "window" or isinstance(error, SettingError):
                raise
            log.info("Using the terminal. %s", error)
    try:
        from pi_life.displays.terminal import Terminal
    except ImportError:
        raise InputError("This system has no termios. Use --display window.") from None
    return contextlib.closing(Terminal(shape))


@contextlib.contextmanager
def _panel(driver_name: str, panel: PanelSettings, machine: Machine) -> Iterator[Display]:
    from pi_life.displays.hub75.preflight import checked_driver

    opener: Callable[[ModuleType, PanelSettings], Display]
    if driver_name == "piomatter":
        from pi_life.displays.hub75.piomatter import Piomatter, checked_piomatter

        opener, driver = Piomatter, checked_piomatter(panel, machine)
    else:
        from pi_life.displays.hub75.matrix import Matrix

        opener, driver = Matrix, checked_driver(panel, machine)
    with machine.claim("panel"), contextlib.closing(opener(driver, panel)) as opened:
        yield opened


def why_no_controls(settings: Settings, machine: Machine) -> str | None:
    """Return why the knob and the pad can never work with this setup, or None if they might."""
    if not settings.controls.controls:
        return "they are turned off in the settings."
    if control_pins(settings.controls, settings.panel) is None:
        return "the panels take all the pins."
    if not machine.is_pi and not os.environ.get("GPIOZERO_PIN_FACTORY"):
        return "this is not a Raspberry Pi."
    return None


@contextlib.contextmanager
def controls(settings: Settings, machine: Machine, send: Send) -> Iterator[Wiring]:
    """Start reading the knob and the pad, and yield their pins, or raise DeviceError."""
    if reason := why_no_controls(settings, machine):
        raise DeviceError(reason)
    wiring = control_pins(settings.controls, settings.panel)
    assert wiring
    with machine.claim("knob and pad"):
        try:
            from pi_life.controls.gpio import open_controls

            opened = open_controls(wiring, settings.controls, machine, send)
        except ImportError as error:
            cure = "sudo apt install python3-lgpio python3-gpiozero"
            raise DeviceError(f"{error}. Try: {cure}") from None
        with contextlib.closing(opened):
            yield wiring


@contextlib.contextmanager
def controls_once_free(settings: Settings, machine: Machine, send: Send) -> Iterator[None]:
    """Claim the pins of the knob and the pad while still root. If that fails, keep trying."""
    opened, waiting, ended = contextlib.ExitStack(), contextlib.ExitStack(), threading.Event()

    def is_settled() -> bool:
        try:
            wiring = opened.enter_context(controls(settings, machine, send))
        except DeviceError as error:
            log.info("No knob or touch pad: %s", error)
            return why_no_controls(settings, machine) is not None
        log.info("Knob on GPIO %s, %s and %s; touch pad on GPIO %s.", *wiring)
        return True

    def keep_trying() -> None:
        with waiting:
            while not ended.wait(_TRY_THE_PINS_SECONDS) and not is_settled():
                pass

    with opened, waiting, contextlib.ExitStack() as trying:
        if not is_settled():
            with contextlib.suppress(ClaimedError):
                waiting.enter_context(machine.claim(WAITING_FOR_THE_PINS))
            thread = threading.Thread(target=keep_trying, name="pins", daemon=True)
            thread.start()
            trying.callback(thread.join)
            trying.callback(ended.set)
        yield


def give_up_root(panel: PanelSettings) -> None:
    if not panel.led_no_drop_privs:
        drop_root(state_folder(), panel.led_drop_priv_user, panel.led_drop_priv_group)


def _has_screen() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, variables))
