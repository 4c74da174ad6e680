"""This module defines the field guide, an immutable tally of each kind of object seen."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import msgspec
import numpy as np

from pi_life.engine.evolve import evolve
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.names import NAMES, WELL_KNOWN

MOST_KINDS = 500
_LONGEST_PERIOD = 64  # the longest that the census finds
_CLOCK_IS_SET_FROM = 1_600_000_000  # 2020. A Pi with no network may think that it is 1970.


class Entry(msgspec.Struct, frozen=True):
    count: int  # of different objects that arose by the rules
    first: float  # Unix time
    last: float
    stamped: int  # how many were stamped or loaded by a person


class Seen(NamedTuple):
    """An object found on the board. It is counted only if it arose by the rules or was stamped."""

    apgcode: str
    arose: bool = False
    stamped: bool = False


Guide: TypeAlias = Mapping[str, Entry]  # by apgcode


def noted(guide: Guide, objects: Iterable[Seen], date: float) -> Guide:
    entries = dict(guide)
    for apgcode, arose, stamped in objects:
        if arose or stamped or apgcode in entries:
            old = entries.get(apgcode, Entry(0, date, date, 0))
            entries[apgcode] = Entry(
                count=old.count + 1 if arose else old.count,
                first=_earliest(old.first, date),
                last=date if date >= _CLOCK_IS_SET_FROM else old.last,
                stamped=old.stamped + 1 if stamped else old.stamped,
            )
    if len(entries) > max(MOST_KINDS, len(guide)):  # 0.3.0 may have saved a longer one
        # Drop unnamed kinds first, starting with the one unseen for longest.
        by_claim = sorted(entries, key=lambda code: (code in NAMES, entries[code].last))
        entries = {code: entries[code] for code in by_claim[-max(MOST_KINDS, len(guide)) :]}
    return entries


def _earliest(*dates: float) -> float:
    return min(dates, key=lambda date: (date < _CLOCK_IS_SET_FROM, date))


def rarest_first(guide: Guide) -> list[tuple[str, Entry]]:
    """List the kinds of object seen, rarest first. Any that never arose naturally come last."""
    return sorted(guide.items(), key=lambda item: (not item[1].count, item[1].count, -item[1].last))


def still_to_find(guide: Guide) -> list[str]:
    """Return the codes of the well-known objects that have not yet arisen on this wall."""
    return [code for code in WELL_KNOWN if code not in guide or not guide[code].count]


@lru_cache(maxsize=MOST_KINDS)
def what_it_does(apgcode: str) -> str:
    """Describe how an object behaves, in everyday words that can follow "It"."""
    kind, period = apgcode[1], int(apgcode[2 : apgcode.index("_")])
    if kind == "s":
        return "stays just as it is"
    if kind == "p":
        return f"stays in place, and repeats every {period} steps"
    room = min(period, _LONGEST_PERIOD) + 1
    before = np.pad(cells_of_apgcode(apgcode), room)
    after = np.argwhere(evolve(before, room - 1, edges="dead"))
    down, across = abs(after.min(axis=0, initial=before.size) - room).tolist()
    way = "diagonally" if down and across else "straight"
    cells = "1 cell" if max(down, across) == 1 else f"{max(down, across)} cells"
    return f"flies {way}, {cells} every {period} steps"
