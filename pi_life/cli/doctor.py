"""The `doctor` command looks for faults, and tests the panel and the controls."""

import contextlib
import sys
import textwrap

import click

from pi_life.cli import devices
from pi_life.cli.checks import Finding, examine, examine_state, has_panel
from pi_life.cli.devices import Interactive
from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, advice_to_use_sudo, saved_wall
from pi_life.controls.free_pins import wiring_table
from pi_life.controls.intents import Push, Touch, Turn
from pi_life.displays import testcard
from pi_life.errors import DeviceError, InputError, printable
from pi_life.settings.check import DEFAULTS
from pi_life.settings.model import Settings
from pi_life.settings.precedence import Sources
from pi_life.storage import last_good
from pi_life.storage.state import State
from pi_life.system.files import state_folder
from pi_life.system.machine import Machine
from pi_life.wall.commands import Command, Quit, Resize
from pi_life.wall.loop import Clock

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}
_POLL_SECONDS = 0.05


@command_with_settings(headings=())
@click.option("--panel", is_flag=True, help="Show a test picture until Ctrl-C.")
@click.option("--controls", "echo", is_flag=True, help="Echo turns and presses until Ctrl-C.")
def doctor(sources: Sources, panel: bool, echo: bool) -> None:
    """Find why the wall is dark or flickers, and print the wiring."""
    machine = Machine()
    # On a Pi, assume a panel, so that a missing driver is reported.
    defaults = {"display": "matrix"} if machine.is_pi or machine.has_mock_pins else {}
    sources = sources.with_defaults(defaults)
    if panel:
        show_card(sources, machine)
    elif echo:
        echo_controls(sources, machine)
    else:
        sys.exit(report(sources, machine, DEFAULTS.changed(defaults)))


def report(sources: Sources, machine: Machine, defaults: Settings) -> int:
    """Run the checks, print what they find, and return the exit status."""
    try:
        with sources.naming_the_source():
            settings = sources.settings
            devices.check_settings(Start(sources), machine)
            wiring = wiring_table(settings.controls, settings.panel, with_panel=has_panel(settings))
        read = (
            f"{sources.path} is in order" if sources.file else f"Nothing is set in {sources.path}"
        )
        findings = [Finding("ok", f"{read}, and no pins clash.")]
    except InputError as error:
        last, wiring = last_good.recall(), "Mend the settings to see the wiring."
        settings = defaults.changed(last.without_remotes if last else {})
        assumed = "the config as it last worked" if last else "the defaults"
        findings = [Finding("fault", f"{error} The checks below assume {assumed}.")]
    if fault := last_good.noted_fault():
        advice = "Mend it, then run: sudo systemctl reload pi-life"
        findings.append(Finding("fault", f"The service says: {printable(fault, 600)} {advice}"))
    if sudo_advice := advice_to_use_sudo():
        findings.append(Finding("note", sudo_advice))
    findings += [*examine(settings, machine), examine_state(state_folder(), machine)]
    try:
        findings += [Finding("note", one.text) for one in saved_wall(sources.with_file({})).damage]
    except DeviceError as error:
        findings.append(Finding("fault", f"{error} Until it can be read, nothing is saved."))
    for level, text in findings:
        lines = textwrap.wrap(text, 92, break_long_words=False, break_on_hyphens=False)
        click.echo(click.style(f"{level:<7}", _COLOURS[level]) + "\n       ".join(lines))
    if has_panel(settings) or machine.is_pi:
        click.echo(f"\n{wiring}")
    return 1 if any(finding.level == "fault" for finding in findings) else 0


def show_card(sources: Sources, machine: Machine) -> None:
    queue, clock, start = devices.command_queue(), Clock(), Start(sources)
    with devices.display(sources.settings, machine, start.shape, queue.put) as display:
        is_wled = sources.settings.display.display == "wled"
        click.echo(f"{testcard.reading(is_wled)}\nCtrl-C ends it.")
        wall = start.wall(start.shape, State(), clock.date(), watched=False).snapshot()
        command: Command | None = None
        shape, shown = display.shape, None
        while command != Quit():
            if isinstance(command, Resize):
                shape = command.shape
            if shown != (shape, display.curve):
                shown = shape, display.curve
                display.show(testcard.card(*shown), (0, 0, 0))
            if isinstance(display, Interactive):
                display.attend(wall, clock.now())
            command = clock.wait(queue, clock.now() + _POLL_SECONDS)


def echo_controls(sources: Sources, machine: Machine) -> None:
    queue = devices.command_queue()
    with contextlib.ExitStack() as opened:
        try:
            opened.enter_context(devices.controls(sources.settings, machine, queue.put))
        except DeviceError as error:
            raise DeviceError(f"No knob or touch pad: {error}") from None
        click.echo(
            "Turn the knob, press it and touch the pad. Ctrl-C ends it.\n"
            "If clockwise reads as anticlockwise, set reverse_knob. If only every second detent\n"
            "counts, set half_step, and for every fourth, quarter_step. If the pad reads the\n"
            "wrong way round, flip touch_active_high. If it stays touched, it is set to latch."
        )
        while (command := queue.get()) != Quit():
            match command:
                case Turn(detents):
                    click.echo("knob clockwise" if detents > 0 else "knob anticlockwise")
                case Push(down):
                    click.echo("knob pressed" if down else "knob released")
                case Touch(down):
                    click.echo("pad touched" if down else "pad released")
