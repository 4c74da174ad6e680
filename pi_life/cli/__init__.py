"""This package is the command line. It imports a command's module only when that is needed."""

import importlib
import itertools
import os
import sys
from typing import Any

import click

from pi_life.errors import DeviceError, InputError, refuse_a_password

_MODULE_OF_COMMAND = {
    "backup": "boards",
    "boards": "boards",
    "config": "listings",
    "doctor": "doctor",
    "patterns": "listings",
    "record": "record",
    "remote": "listings",
    "restore": "boards",
    "run": "run",
    "service": "service",
    "sightings": "listings",
}
_BAD_INPUT_STATUS = 2  # click's status for bad usage. systemd does not restart on it.


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _MODULE_OF_COMMAND else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for before, word in itertools.pairwise(["", *args]):
            if "--mqtt-host" not in (before, word.partition("=")[0]):
                refuse_a_password(word)
        return super().parse_args(ctx, _command_first(args))

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except (InputError, DeviceError) as error:
            click.echo(f"Error: {error}", err=True)
            if isinstance(error, DeviceError) and error.leave_at_once:
                os._exit(1)
            sys.exit(_BAD_INPUT_STATUS if isinstance(error, InputError) else 1)


def _command(name: str) -> click.Command:
    module = importlib.import_module(f"pi_life.cli.{_MODULE_OF_COMMAND[name]}")
    command: click.Command = getattr(module, name)
    return command


def _command_first(words: list[str]) -> list[str]:
    """Move the command's name ahead of any options, or insert `run` if there is no command."""
    if words and (words[0] in ("-h", "--help", "--version") or not words[0].startswith("-")):
        return words
    options = [option for option in _command("run").params if isinstance(option, click.Option)]
    takes_a_value = {flag for option in options if not option.is_flag for flag in option.opts}
    for at, (before, word) in enumerate(itertools.pairwise(words), 1):
        if word in _MODULE_OF_COMMAND and before not in takes_a_value:
            return [word, *words[:at], *words[at + 1 :]]
    return ["run", *words]


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pi-life")
def main() -> None:
    """Conway's Game of Life as a calm wall display. With no command, it runs."""
