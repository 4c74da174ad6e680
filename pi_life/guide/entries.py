"""The guide itself: an entry for each kind of object. It is never changed, only replaced."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import msgspec

from pi_life.engine.names import NAMES

MOST_KINDS = 500


class Entry(msgspec.Struct, frozen=True):
    count: int  # of different objects
    first: float  # Unix time
    last: float
    stamped: bool  # a person has put one there


class Seen(NamedTuple):
    apgcode: str
    is_new: bool  # else it is one that was there before
    stamped: bool


Guide: TypeAlias = Mapping[str, Entry]  # by apgcode


def noted(guide: Guide, objects: Iterable[Seen], date: float) -> Guide:
    entries = dict(guide)
    for apgcode, is_new, stamped in objects:
        if old := entries.get(apgcode):
            count = old.count + 1 if is_new else old.count
            entries[apgcode] = Entry(count, old.first, date, old.stamped or stamped)
        else:
            entries[apgcode] = Entry(1, date, date, stamped)
    if len(entries) > MOST_KINDS:  # those with no name go, the longest unseen first
        by_claim = sorted(entries, key=lambda code: (code in NAMES, entries[code].last))
        entries = {code: entries[code] for code in by_claim[-MOST_KINDS:]}
    return entries


def rarest_first(guide: Guide) -> list[tuple[str, Entry]]:
    return sorted(guide.items(), key=lambda item: (item[1].count, -item[1].last))
