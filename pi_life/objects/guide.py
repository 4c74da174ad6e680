"""The guide itself: an entry for each kind of object. It is never changed, only replaced."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import msgspec

from pi_life.objects.names import NAMES

MOST_KINDS = 500
_CLOCK_IS_SET_FROM = 1_600_000_000  # 2020. A Pi with no network may think that it is 1970.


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
            last = date if date >= _CLOCK_IS_SET_FROM else old.last
            entries[apgcode] = Entry(
                count, _earliest(old.first, date), last, old.stamped or stamped
            )
        else:
            entries[apgcode] = Entry(1, date, date, stamped)
    if len(entries) > max(MOST_KINDS, len(guide)):  # a restored backup may have made it longer
        # Those with no name go, the longest unseen first.
        by_claim = sorted(entries, key=lambda code: (code in NAMES, entries[code].last))
        entries = {code: entries[code] for code in by_claim[-max(MOST_KINDS, len(guide)) :]}
    return entries


def united(one: Guide, other: Guide) -> Guide:
    """Counts are not added, since both may have counted the same objects."""
    entries = {**one, **other}
    for apgcode in one.keys() & other.keys():
        a, b = one[apgcode], other[apgcode]
        first, last = _earliest(a.first, b.first), max(a.last, b.last)
        entries[apgcode] = Entry(max(a.count, b.count), first, last, a.stamped or b.stamped)
    return entries


def _earliest(*dates: float) -> float:
    return min(dates, key=lambda date: (date < _CLOCK_IS_SET_FROM, date))


def rarest_first(guide: Guide) -> list[tuple[str, Entry]]:
    return sorted(guide.items(), key=lambda item: (item[1].count, -item[1].last))
