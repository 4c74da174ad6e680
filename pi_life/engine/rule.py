"""This module defines Life-like rules, and parses the ways in which people write them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from pi_life.errors import InputError, printable, suggestion

Edges: TypeAlias = Literal["wrap", "dead"]

NAMED_RULES = {
    "life": "B3/S23",
    "highlife": "B36/S23",
    "daynight": "B3678/S34678",
    "seeds": "B2/S",
    "maze": "B3/S12345",
}
_SPELLINGS = (
    r"b(?P<born>[0-8]*)/?(?:s(?P<survives>[0-8]*))?",
    r"s(?P<survives>[0-8]*)/?b(?P<born>[0-8]*)",
    r"(?P<survives>[0-8]*)/(?P<born>[0-8]*)",
)


@dataclass(frozen=True)
class Rule:
    """The neighbour counts at which a dead cell is born and a live one survives."""

    born: frozenset[int]
    survives: frozenset[int]

    def __str__(self) -> str:
        return "B{}/S{}".format(*("".join(map(str, sorted(n))) for n in (self.born, self.survives)))

    def lives(self, alive: bool, neighbours: int) -> bool:
        return neighbours in (self.survives if alive else self.born)


def life_like(text: str) -> Rule | None:
    """Return the rule that `text` spells, or None if it is not a Life-like rule."""
    plain = re.sub(r"[\s&]", "", text.lower())
    plain = NAMED_RULES.get(plain, plain).lower()
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, plain):
            born, survives = (frozenset(map(int, match[n] or "")) for n in ("born", "survives"))
            return Rule(born, survives)
    return None


@lru_cache(maxsize=64)
def parse_rule(text: str) -> Rule:
    """Return the rule that `text` spells. Raise InputError if the wall cannot run it."""
    rule = life_like(text)
    if rule is None:
        raise InputError(
            f"'{printable(text)}' is not a Life-like rule. Give neighbour counts from 0 to 8, as "
            f"in B36/S23, or one of {', '.join(NAMED_RULES)}.{suggestion(text, NAMED_RULES)}"
        )
    if 0 in rule.born:
        raise InputError(
            f"{rule} is a B0 rule: all empty space is born at once, which would strobe the wall."
        )
    return rule
