"""The command line. Each command imports what it needs only once it is chosen."""

import itertools
import os
import sys
from pathlib import Path
from typing import Any

import click

from pi_life.cli.options import setting_options
from pi_life.errors import DeviceError, InputError
from pi_life.recording import MOST_TICKS
from pi_life.settings.sources import Sources
from pi_life.system import account, journal

_BAD_INPUT = 2  # as click has it. The service is not restarted on this.


class _Program(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Options may come before the command. With no command, it is `run`."""
        if args and (args[0] in ("-h", "--help", "--version") or not args[0].startswith("-")):
            return super().parse_args(ctx, args)
        options = [o for o in self.commands["run"].params if not getattr(o, "is_flag", False)]
        takes_a_value = {flag for option in options for flag in option.opts}
        for at, (before, word) in enumerate(itertools.pairwise(args), 1):
            if word in self.commands and before not in takes_a_value:
                return super().parse_args(ctx, [word, *args[:at], *args[at + 1 :]])
        return super().parse_args(ctx, ["run", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, DeviceError) as error:
            click.echo(f"Error: {error}", err=True)
            if isinstance(error, DeviceError) and error.leave_at_once:
                os._exit(1)
            sys.exit(_BAD_INPUT if isinstance(error, InputError) else 1)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pi-life")
def main() -> None:
    """Conway's Game of Life as a calm wall display. With no command, it runs."""
    journal.start()
    account.adopt_sudo_home()


@setting_options(main)
@click.option(
    "--ticks", type=click.IntRange(0, MOST_TICKS), metavar="N", help="Stop after so many ticks."
)
def run(sources: Sources, ticks: int | None) -> None:
    """Show Life on the LED panel, in a window or in the terminal."""
    from pi_life.cli.run import run_wall

    run_wall(sources, ticks)


@setting_options(main, shown=("Life", "Patterns", "Picture", "Night", "Display"))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--ticks",
    type=click.IntRange(1, MOST_TICKS),
    default=60,
    metavar="N",
    show_default=True,
    help="Generations to record, counting the first board.",
)
@click.option(
    "--skip",
    type=click.IntRange(0, MOST_TICKS),
    default=0,
    metavar="N",
    help="Generations to let pass first.",
)
def record(sources: Sources, out: Path, ticks: int, skip: int) -> None:
    """Run the wall as fast as it goes, into a file.

    OUT is a .gif or .png that looks like the window, a .npy with every generation, or a .rle
    with the last one.
    """
    from pi_life.cli.record import record_wall

    record_wall(sources, out, ticks, skip)


@setting_options(main, shown=())
@click.argument("wanted", metavar="[NAME|FILE]", required=False)
def patterns(sources: Sources, wanted: str | None) -> None:
    """List the patterns, or draw one."""
    from pi_life.cli.patterns import show_patterns

    show_patterns(sources, wanted)


@setting_options(main, shown=())
def config(sources: Sources) -> None:
    """Print a commented config file with the values in force."""
    from pi_life.cli.config import show_config

    show_config(sources)


@setting_options(main, shown=())
@click.option("--panel", is_flag=True, help="Show a test picture until Ctrl-C.")
@click.option("--controls", "echo", is_flag=True, help="Echo turns and presses until Ctrl-C.")
def doctor(sources: Sources, panel: bool, echo: bool) -> None:
    """Find why the wall is dark or flickers, and print the wiring."""
    from pi_life.cli.doctor import echo_controls, report, show_card

    if not panel and not echo:
        sys.exit(report(sources))
    (show_card if panel else echo_controls)(sources)


@setting_options(main, shown=("Remotes",))
@click.option("--new-token", is_flag=True, help="Replace the token. Old links stop working.")
def remote(sources: Sources, new_token: bool) -> None:
    """Print the link to the page for phones, with a QR code."""
    from pi_life.cli.remote import show_link

    show_link(sources, new_token)
