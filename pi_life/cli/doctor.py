"""pi-life doctor"""

import textwrap

import click

from pi_life.cli import devices
from pi_life.cli.start import Start
from pi_life.commands import Push, Quit, Touch, Turn
from pi_life.controls.pins import control_pins
from pi_life.errors import DeviceError, InputError
from pi_life.picture import testcard
from pi_life.settings.check import DEFAULTS
from pi_life.settings.sources import Sources
from pi_life.system.doctor import Finding, examine, examine_state, wiring_table
from pi_life.system.files import state_folder
from pi_life.system.machine import Machine

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


def report(sources: Sources) -> int:
    """Prints the findings, and gives the exit status."""
    try:
        with sources.blamed():
            settings, start = sources.settings, Start(sources)
            start.settings(start.stamps(), {})
            wiring = wiring_table(settings)
        read = (
            f"{sources.path} is in order" if sources.file else f"Nothing is set in {sources.path}"
        )
        findings = [Finding("ok", f"{read}, and no pins clash.")]
    except InputError as error:
        settings, wiring = DEFAULTS, "Mend the settings to see the wiring."
        findings = [Finding("fault", f"{error} The checks below assume the defaults.")]
    findings += [*examine(settings, Machine()), examine_state(state_folder())]
    for verdict, text in findings:
        lines = textwrap.wrap(text, 92, break_long_words=False, break_on_hyphens=False)
        click.echo(click.style(f"{verdict:<7}", _COLOURS[verdict]) + "\n       ".join(lines))
    click.echo(f"\n{wiring}")
    return int(any(finding.verdict == "fault" for finding in findings))


def show_card(sources: Sources) -> None:
    queue = devices.command_queue()
    with devices.matrix(sources.settings, Machine()) as panel:
        panel.show(testcard.card(panel.shape))
        click.echo(f"{testcard.READING}\nCtrl-C ends it.")
        queue.get()


def echo_controls(sources: Sources) -> None:
    queue, settings = devices.command_queue(), sources.settings
    try:
        controls = devices.controls(control_pins(settings), settings, Machine(), queue.put)
    except DeviceError as error:
        raise DeviceError(f"No knob or touch pad: {error}") from None
    with controls:
        click.echo(
            "Turn the knob, press it and touch the pad. Ctrl-C ends it.\n"
            "If clockwise reads as anticlockwise, set reverse_knob. If only every second detent\n"
            "counts, set half_step. If the pad reads the wrong way round, flip touch_active_high."
        )
        while (command := queue.get()) != Quit():
            match command:
                case Turn(detents):
                    click.echo("knob clockwise" if detents > 0 else "knob anticlockwise")
                case Push(down):
                    click.echo("knob pressed" if down else "knob released")
                case Touch(down):
                    click.echo("pad touched" if down else "pad released")
