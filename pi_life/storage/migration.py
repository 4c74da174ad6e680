"""From the fields of an earlier version's state to today's."""

from typing import Any

import msgspec

from pi_life.geometry import size_text
from pi_life.settings.check import DEFAULTS
from pi_life.settings.precedence import Choice, Choices, in_one_spelling, split_by_owner
from pi_life.settings.times import tidy_time


class _Version1(msgspec.Struct):
    origin: dict[str, Any]
    choices: Choices
    generation: int
    width: int
    height: int
    layers: str


def from_version_1(fields: object) -> dict[str, object]:
    """It had one board, and one set of choices for both the board and the wall."""
    old = msgspec.convert(fields, _Version1)
    board_choices, wall_choices = split_by_owner(
        {k: _respelt(k, c) for k, c in old.choices.items()}
    )
    origin = in_one_spelling(old.origin)
    asked = {"size": size_text((old.height, old.width))}
    if "pattern" in origin:
        asked["pattern"] = origin["pattern"]
    board = {key: getattr(old, key) for key in ("generation", "width", "height", "layers")}
    for key in ("rule", "edges"):
        board[key] = board_choices.get(key, Choice(DEFAULTS.value(key), None)).value
    return {
        "version": 2,
        "asked": asked,
        "origin": origin,
        "board_choices": board_choices,
        "wall_choices": wall_choices,
        "board": board,
    }


def _respelt(key: str, choice: Choice) -> Choice:
    """It kept times as they were typed. They must compare equal to the config's, now tidied."""
    if key in ("night_start", "night_end") and choice.over is not None:
        return Choice(choice.value, tidy_time(choice.over))
    return choice
