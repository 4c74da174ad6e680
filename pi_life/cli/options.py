"""Makes a flag of each setting."""

import functools
import itertools
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pi_life.settings.check import DEFAULTS, SETTINGS, Setting
from pi_life.settings.sources import Sources

_METAVARS = {int: "N", float: "N", str: "TEXT"}


class _SettingOption(click.Option):
    def __init__(self, setting: Setting, section: str) -> None:
        self.section = section
        flag, default = setting.flag, getattr(DEFAULTS, setting.name)
        switch, several = setting.kind is bool, isinstance(default, tuple)
        if switch and "/" not in flag and not flag.startswith("--led-no-"):
            flag += f"/--no-{flag[2:]}"
        limits = "|".join(setting.choices) or " to ".join(map(str, setting.about.between or ()))
        about = setting.about.help + f" [{limits}]" * bool(limits)
        if default is not None and default is not False:
            shown = ",".join(default) if several else "yes" if switch else default
            about += f" [default: {shown}]"
        metavar = "A,B,..." if several else _METAVARS.get(setting.kind, "NAME")
        details: dict[str, Any] = {"is_flag": True} if switch else {"metavar": metavar}
        super().__init__([flag, setting.name], multiple=several, help=about, **details)


class _SectionedCommand(click.Command):
    shown: Collection[str] | None = None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [option for option in self.get_params(ctx) if isinstance(option, click.Option)]
        options.sort(key=lambda option: hasattr(option, "section"))
        for section, members in itertools.groupby(options, lambda o: getattr(o, "section", None)):
            if section is None or self.shown is None or section in self.shown:
                with formatter.section(section or "Options"):
                    formatter.write_dl([row for m in members if (row := m.get_help_record(ctx))])
        if self.shown is not None:
            formatter.write_paragraph()
            formatter.write_text("It also takes the settings that 'pi-life run --help' lists.")


def setting_options(
    group: click.Group, shown: Collection[str] | None = None
) -> Callable[[Callable[..., None]], None]:
    """Adds a command that takes every setting, and is called with their `Sources`."""

    def add(function: Callable[..., None]) -> None:
        @functools.wraps(function)
        def call(config: Path | None, **arguments: Any) -> None:
            source = click.get_current_context().get_parameter_source
            flags = {option.name: arguments.pop(option.name) for option in options if option.name}
            flags = {
                name: _listed(value) if isinstance(value, tuple) else value
                for name, value in flags.items()
                if source(name) is ParameterSource.COMMANDLINE
            }
            sources = Sources(config, flags)
            with sources.blamed():
                function(sources, **arguments)

        command = group.command(cls=_SectionedCommand)(call)
        assert isinstance(command, _SectionedCommand)
        command.shown = shown
        about = "The config file. [default: config.toml in your config folder]"
        path = click.Path(path_type=Path, readable=False)
        command.params.append(click.Option(["--config"], type=path, metavar="FILE", help=about))
        own = {flag for option in command.params for flag in option.opts}
        options = [option for option in _options() if option.opts[0] not in own]
        command.params += options

    return add


@functools.cache
def _options() -> list[_SettingOption]:
    options, section = [], ""
    for setting in SETTINGS.values():
        section = setting.about.section or section
        if setting.about.flag is not None:
            options.append(_SettingOption(setting, section))
    return options


def _listed(values: tuple[str, ...]) -> list[str]:
    """From flags that are repeated, or hold commas."""
    groups = ([value] if os.path.exists(value) else value.split(",") for value in values)
    return [item.strip() for group in groups for item in group if item.strip()]
