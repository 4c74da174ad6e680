"""What is declared about a setting, beside its name, its type and its default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from msgspec import Struct


class Group(Struct, frozen=True):
    """Settings that belong together. Each field is `Annotated` with its `About`."""

    heading: ClassVar[str]


@dataclass(frozen=True)
class About:
    help: str
    between: tuple[float, float] | None = None
    form: Callable[[str], object] | None = None  # reads text of a special form, or refuses it
    tidy: Callable[[object], object] | None = None  # takes its many spellings, and gives the one
    choices: tuple[str, ...] = ()  # where its type does not list them
    example: str = ""  # for messages, where there is no default to show
    live: bool = False  # the knob or a remote can change it, and the change is remembered
    flag: str | None = ""  # where it is not the setting's own name; None for no flag
    short_flag: str | None = None
    path: bool = False  # in the config file, relative to that file
    secret: bool = False
