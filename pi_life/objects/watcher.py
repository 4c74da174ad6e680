"""Takes a census now and then, follows what it finds, and keeps the guide and the diary."""

import os
from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from pi_life.grid import Bytes, Cells
from pi_life.life.timeline import Cause, Event
from pi_life.life.world import World
from pi_life.objects.census import search
from pi_life.objects.diary import Diary, DiaryEntry, Prelude, with_entry
from pi_life.objects.guide import Guide, Seen, noted
from pi_life.objects.sightings import ARISES_AFTER_TICKS, Follower, Sighting, Track

_LOOK_TICKS = 12  # between censuses
_CELLS_A_TICK = 4096  # a large board is looked at less often
_SETTLED_TICKS = 8  # a shape in a churning soup is not an object until it has lasted so long
_PAST_TICKS = 64
_PRELUDE_TICKS, _PRELUDE_SECONDS = 25, 60
_SAME_OBJECT_TICKS = 100  # a rare one that is touched, and goes on within so many, is not new
_MOST_WAITING_LOOKS = 64
_MOST_NEWS = 32


class _Look(NamedTuple):
    world: World
    date: float
    new_ones: Literal["arose", "stamped", "do not count"]
    stamp: Cells | None = None  # to be looked at alone, in place of the board
    settled_cells: Cells | None = None  # the board as it was _SETTLED_TICKS before


class _Past(NamedTuple):
    cells: Bytes  # a bit each
    date: float
    cause: Cause  # of the last change at that generation


class Watcher:
    def __init__(
        self, world: World, guide: Guide, diary: Diary, is_a_pattern: bool, date: float
    ) -> None:
        self.guide, self.diary = guide, diary
        self.news: Diary = ()  # the latest sightings of this run
        self._takes_notes = world.is_life
        self._start_on(world, date, Cause.LOAD if is_a_pattern else Cause.OTHER_RUN)

    def _start_on(self, world: World, date: float, cause: Cause) -> None:
        self._world, self._looked_at = world, world.board.generation
        self._past: dict[int, _Past] = {}
        self._remember(world, date, cause)
        look = _Look(world, date, "stamped" if cause is Cause.LOAD else "do not count")
        self._looks = deque([look], _MOST_WAITING_LOOKS)
        self._work: Iterator[None] | None = None
        self._known: dict[Track, int] = {}  # with the generation until which each is looked for
        self._follower = Follower(self._cells_at)
        self._arisen: set[Track] = set()  # the rare ones that have yet to last long enough
        self._entry_ids: dict[Track, str] = {}  # of those in the diary that are still going

    @property
    def has_work(self) -> bool:
        return self._work is not None or bool(self._looks)

    @property
    def notable(self) -> list[Track]:
        """The spaceships and the rare objects."""
        return [sighting.track for sighting in self._follower.going]

    def think(self) -> None:
        """One short slice of a census."""
        self._work = self._work or self._take(self._looks.popleft())
        try:
            next(self._work)
        except StopIteration:
            self._work = None

    def follow(self, event: Event) -> None:
        world, date, generation = event.after, event.when.date, event.after.board.generation
        self._takes_notes = world.is_life and not event.is_on_show
        if event.cause not in (Cause.STEP, Cause.STAMP, Cause.PLANTING):
            self._start_on(world, date, event.cause)
            return
        self._remember(world, date, event.cause)
        self._follow_the_notable(generation, date)
        look_ticks = max(_LOOK_TICKS, world.board.cells.size // _CELLS_A_TICK)
        if event.cause is Cause.STAMP:
            self._looks.append(_Look(world, date, "stamped", event.stamp))
        elif event.cause is Cause.PLANTING:
            self._looks.append(_Look(world, date, "do not count", event.stamp))
        elif generation >= self._looked_at + look_ticks and not self.has_work:
            self._looked_at, settled = generation, self._cells_at(generation - _SETTLED_TICKS)
            self._looks.append(_Look(world, date, "arose", settled_cells=settled))

    def _remember(self, world: World, date: float, cause: Cause) -> None:
        self._past[world.board.generation] = _Past(np.packbits(world.board.cells), date, cause)
        self._past.pop(world.board.generation - _PAST_TICKS, None)

    def _cells_at(self, generation: int) -> Cells | None:
        if generation not in self._past:
            return None
        bits = np.unpackbits(self._past[generation].cells, count=self._world.board.cells.size)
        return bits.view(bool).reshape(self._world.shape)

    # ---- The census ----

    def _take(self, look: _Look) -> Iterator[None]:
        world, generation = look.world, look.world.board.generation
        expected = {}
        for track in self._known:
            expected[track.found.apgcode, track.corner_at(generation)] = track
            yield None
        seen = []
        cells = world.board.cells if look.stamp is None else look.stamp
        for found in search(cells, world.rule, world.edges):
            yield None
            if found is None:
                continue
            known = expected.get((found.apgcode, (found.top, found.left)))
            track, before = known or Track(found, generation, world), look.settled_cells
            if known or before is None or track.holds(before, generation - _SETTLED_TICKS):
                seen.append(self._noticed(track, look, is_new=known is None))
        if look.stamp is None:
            self._known = {one: until for one, until in self._known.items() if until >= generation}
        if self._takes_notes:
            self.guide = noted(self.guide, seen, look.date)

    def _noticed(self, track: Track, look: _Look, is_new: bool) -> Seen:
        generation, how = look.world.board.generation, look.new_ones if is_new else "do not count"
        self._known[track] = generation + _SAME_OBJECT_TICKS if track.is_rare else generation
        is_notable = track.is_rare or track.found.kind == "spaceship"
        is_free = track.holds(look.world.board.cells, generation)
        if is_notable and is_free and track not in self.notable:
            first = self._follower.take_up(track, generation).first
            if track.is_rare and how == "arose":  # it counts later, if it becomes a sighting
                causes = self._causes_before(first)
                how = "stamped" if causes & {Cause.STAMP, Cause.LOAD} else "do not count"
                if not causes & {Cause.STAMP, Cause.LOAD, Cause.PLANTING}:
                    self._arisen.add(track)
        return Seen(track.found.apgcode, arose=how == "arose", stamped=how == "stamped")

    def _causes_before(self, generation: int) -> set[Cause]:
        recent = range(generation - ARISES_AFTER_TICKS + 1, generation + 1)
        return {self._past[one].cause for one in recent if one in self._past}

    # ---- Sightings ----

    def _follow_the_notable(self, generation: int, date: float) -> None:
        for ended in self._follower.follow_to(generation):
            self._note_the_length(ended)
            self._entry_ids.pop(ended.track, None)
        going = self._follower.going
        new = [one for one in going if one.counts and one.track in self._arisen]
        self._arisen = {one for one in self._arisen if one in self._known}
        self._arisen -= {sighting.track for sighting in new}
        for sighting in new if self._takes_notes else ():
            # A slow census may come upon one twin some ticks before the other.
            if not any(track.is_twin_of(sighting.track, generation) for track in self._entry_ids):
                self._enter(sighting, date)
        for sighting in going:
            self._note_the_length(sighting)

    def _enter(self, sighting: Sighting, date: float) -> None:
        track, apgcode = sighting.track, sighting.track.found.apgcode
        first = max(sighting.first, min(self._past))
        entry = DiaryEntry(
            id=os.urandom(4).hex(),
            apgcode=apgcode,
            date=self._past[first].date,
            generation=first,
            box=track.box_at(first),
            ticks=sighting.last - first + 1,
            is_first=apgcode not in self.guide or not self.guide[apgcode].count,
            prelude=self._prelude_to(first),
        )
        self.diary, self.news = with_entry(self.diary, entry), (entry, *self.news)[:_MOST_NEWS]
        self.guide = noted(self.guide, [Seen(apgcode, arose=True)], date)
        self._entry_ids[track] = entry.id

    def _prelude_to(self, first: int) -> Prelude:
        """From no further back than the last stamp, so that the rules alone lead to it."""
        start, earliest_date = first, self._past[first].date - _PRELUDE_SECONDS
        while first - start < _PRELUDE_TICKS and self._past[start].cause is Cause.STEP:
            before = self._past.get(start - 1)
            if before is None or (before.date < earliest_date and start < first):
                break
            start -= 1
        cells = self._cells_at(start)
        assert cells is not None
        return Prelude.of(cells, self._world.edges, start)

    def _note_the_length(self, sighting: Sighting) -> None:
        entry_id = self._entry_ids.get(sighting.track)
        for index, entry in enumerate(self.diary if entry_id else ()):
            if entry.id == entry_id:
                longer = replace(entry, ticks=sighting.last - entry.generation + 1)
                self.diary = (*self.diary[:index], longer, *self.diary[index + 1 :])
                return
