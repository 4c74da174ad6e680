"""This module defines the diary: rare sightings, each with a board from just before it arose."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from pi_life.engine.evolve import evolve
from pi_life.errors import InputError, printable
from pi_life.life.plan import Box
from pi_life.life.world import BareWorld, Prelude

LATEST_KEPT = 1000


class DiaryEntry(Struct, frozen=True):
    id: str
    apgcode: str
    date: float  # Unix time
    generation: int
    box: Box
    ticks: int  # how long it lasted
    is_first: bool  # the first of its kind
    prelude: Prelude  # a board that leads to the sighting by Life's rule alone

    def world_before(self, ticks: int) -> BareWorld:
        """Return the board as it was so many ticks before the sighting, or as early as is kept."""
        world = self.prelude.world()
        skipped = max(0, self.generation - ticks - world.generation)
        cells = evolve(world.cells, skipped, edges=world.edges)
        return world._replace(cells=cells, generation=world.generation + skipped)


Diary: TypeAlias = tuple[DiaryEntry, ...]  # the latest first


def with_entry(diary: Diary, entry: DiaryEntry) -> Diary:
    """Add a sighting to the diary. If it is full, drop the oldest repeat sighting."""
    entries = [entry, *diary]
    kinds = set()
    for index in range(len(entries) - 1, LATEST_KEPT - 1, -1):
        if entries[index].apgcode in kinds and not entries[index].is_first:
            del entries[index]
            break
        kinds.add(entries[index].apgcode)
    return tuple(entries)


def in_order(entries: Iterable[DiaryEntry]) -> Diary:
    """Sort diary entries, newest first, and remove duplicates."""
    by_id: dict[str, DiaryEntry] = {}
    for entry in entries:
        by_id.setdefault(entry.id, entry)
    return tuple(sorted(by_id.values(), key=lambda one: (one.date, one.generation), reverse=True))


def find_entry(diary: Diary, entry_id: str) -> DiaryEntry:
    for entry in diary:
        if entry.id == entry_id.strip().lower():
            return entry
    raise InputError(f"There is no sighting '{printable(entry_id)}' in the diary.")
