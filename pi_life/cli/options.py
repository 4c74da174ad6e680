"""This module gives a command a command-line flag for each setting."""

import functools
import itertools
import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pi_life.errors import InputError, printable
from pi_life.settings.check import SETTINGS, Setting
from pi_life.settings.forms import LACKED_BY_THE_BINDING
from pi_life.settings.precedence import Sources
from pi_life.system import account, journal

_METAVARS = {int: "N", float: "N", str: "TEXT"}
_HELP_ALL = "--help-all"
_SWITCH_WITH_A_VALUE = "--led-no-hardware-pulse"
_YES, _NO = ("1", "true", "yes", "y", "on"), ("0", "false", "no", "n", "off")


class _SettingOption(click.Option):
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        flag, details = setting.flag, dict[str, Any]()
        if setting.kind is bool:
            details["is_flag"] = True
            if "/" not in flag and not flag.startswith("--led-no-"):
                flag += f"/--no-{flag.removeprefix('--')}"
        elif isinstance(setting.default, tuple):
            details.update(metavar="A,B,...", multiple=True)
        else:
            details["metavar"] = "NAME" if setting.choices else _METAVARS[setting.kind]
        short_flags = [setting.info.short_flag] if setting.info.short_flag else []
        super().__init__([*short_flags, flag, setting.name], help=_help(setting), **details)


def _help(setting: Setting) -> str:
    text, default = setting.info.help, setting.default
    if setting.choices:
        text += f" [{'|'.join(setting.choices)}]"
    elif setting.info.between:
        text += " [{} to {}]".format(*setting.info.between)
    if default is None or default is False:
        return text
    if default is True:
        default = "yes"
    elif isinstance(default, tuple):
        default = ",".join(default)
    return f"{text} [default: {default}]"


class _CommandWithSettings(click.Command):
    headings: Collection[str] | None = None  # the setting groups that --help lists; None for all

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, list(_without_the_samples_quirks(args)))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def write(heading: str, options: list[Any]) -> None:
            with formatter.section(heading):
                formatter.write_dl([option.get_help_record(ctx) for option in options])

        options = [option for option in self.get_params(ctx) if isinstance(option, click.Option)]
        settings = [option for option in options if isinstance(option, _SettingOption)]
        write("Options", [option for option in options if option not in settings])
        lists_all = _HELP_ALL in ctx.meta
        if not lists_all:
            settings = [option for option in settings if self._is_in_short_help(option.setting)]
        for heading, members in itertools.groupby(settings, lambda option: option.setting.heading):
            write(heading, list(members))
        if not lists_all:
            formatter.write_paragraph()
            formatter.write_text(f"For all settings, the LED panel's too, use {_HELP_ALL}.")

    def _is_in_short_help(self, setting: Setting) -> bool:
        return setting.info.everyday and (self.headings is None or setting.heading in self.headings)


def _show_all_help(ctx: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked:
        ctx.meta[_HELP_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


def _without_the_samples_quirks(words: list[str]) -> Iterator[str]:
    """Accept flags copied from the LED driver's example programs, or say why one cannot work."""
    for before, word in zip(["", *words], words, strict=False):
        flag, _, value = word.partition("=")
        if flag.removeprefix("--").replace("-", "_") in LACKED_BY_THE_BINDING:
            raise InputError(
                f"{flag}: the driver's Python binding lacks this option. Leave it out."
            )
        if before == _SWITCH_WITH_A_VALUE and word.lower() in _YES + _NO:
            value = word
        elif flag == _SWITCH_WITH_A_VALUE:
            yield flag
        else:
            yield word
            continue
        if value and value.lower() not in _YES:
            raise InputError(
                f"{_SWITCH_WITH_A_VALUE}: the driver's samples take even '{printable(value)}' as "
                "yes. Give 1 for no hardware pulses, or leave the flag out."
            )


def command_with_settings(
    headings: Collection[str] | None = None,
) -> Callable[[Callable[..., None]], click.Command]:
    """Return a decorator that gives a command flags for the settings, and passes them to it."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def call(config: Path | None, **arguments: Any) -> None:
            journal.start()
            account.adopt_sudo_home()
            sources = Sources(config, _given_flags(arguments))
            with sources.naming_the_source():
                function(sources, **{k: v for k, v in arguments.items() if k not in SETTINGS})

        command = click.command(cls=_CommandWithSettings)(call)
        assert isinstance(command, _CommandWithSettings)
        command.headings = headings
        about = "The config file. [default: config.toml in your config folder]"
        path = click.Path(path_type=Path, readable=False)
        command.params.append(click.Option(["--config"], type=path, metavar="FILE", help=about))
        command.params.append(
            click.Option(
                [_HELP_ALL],
                is_flag=True,
                is_eager=True,
                expose_value=False,
                callback=_show_all_help,
                help="List every setting and exit.",
            )
        )
        own_flags = {flag for option in command.params for flag in option.opts}
        for setting in SETTINGS.values():
            if setting.info.flag is not None and setting.flag not in own_flags:
                command.params.append(_SettingOption(setting))
        return command

    return decorate


def _given_flags(arguments: dict[str, Any]) -> dict[str, Any]:
    source_of = click.get_current_context().get_parameter_source
    return {
        name: _listed(value) if isinstance(value, tuple) else value
        for name, value in arguments.items()
        if name in SETTINGS and source_of(name) is ParameterSource.COMMANDLINE
    }


def _listed(values: tuple[str, ...]) -> list[str]:
    """Return one list from repeated or comma-separated values. An existing path is not split."""
    groups = ([value] if os.path.exists(value) else value.split(",") for value in values)
    return [item.strip() for group in groups for item in group if item.strip()]
