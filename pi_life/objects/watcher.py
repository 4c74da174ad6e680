"""This module identifies the board's objects now and then, tallies them, and logs rare ones."""

import os
from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from pi_life.engine.evolve import evolve
from pi_life.grid import Bytes, Cells
from pi_life.life.timeline import Cause, Event, Timeline
from pi_life.life.world import Keyframe, Origin, Prelude, World
from pi_life.objects.census import search
from pi_life.objects.diary import Diary, DiaryEntry, with_entry
from pi_life.objects.guide import Guide, Seen, noted
from pi_life.objects.sightings import (
    ARISES_AFTER_TICKS,
    PAST_TICKS,
    Followed,
    Follower,
    Track,
    is_rare,
)

_LOOK_TICKS = 12  # between censuses
_CELLS_A_TICK = 4096  # a large board is looked at less often
_SETTLED_TICKS = 8  # a shape in a churning soup is not an object until it has lasted so long
_PRELUDE_TICKS, _PRELUDE_SECONDS = 25, 60
_KNOWN_TICKS = 100  # how long a rare object is still looked for after it was touched
_MOST_WAITING_LOOKS = 64
_MOST_NEWS = 32
_STAMPERS: tuple[Origin, ...] = ("person", "gardener")
_ORIGIN_OF_CAUSE: dict[Cause, Origin] = {
    Cause.STEP: "rules",
    Cause.STAMP: "person",
    Cause.PLANTING: "gardener",
}


class _Look(NamedTuple):
    world: World
    date: float
    new_ones: Literal["arose", "stamped", "do not count"]
    stamp: Cells | None = None  # to be looked at alone, in place of the board
    settled_cells: Cells | None = None  # the board as it was _SETTLED_TICKS before
    is_for_the_rare: bool = False  # ignore all objects but rare ones


class _Past(NamedTuple):
    cells: Bytes  # a bit each
    date: float
    origin: Origin


class Watcher:
    """The recorder of objects seen. It saves recent boards, so a restart does not lose track."""

    def __init__(
        self, timeline: Timeline, guide: Guide, diary: Diary, is_a_pattern: bool, date: float
    ) -> None:
        self.guide, self.diary, self._timeline = guide, diary, timeline
        self.news: Diary = ()  # the latest sightings of this run
        self._takes_notes = timeline.world.is_life
        self._start_on(timeline.world, date, is_a_pattern)

    def _start_on(self, world: World, date: float, is_loaded: bool) -> None:
        self._world, self._looked_at = world, world.board.generation
        self._past: dict[int, _Past] = {}
        if world.keyframes:
            self._recall(world, date)
        else:
            self._remember(date, "person" if is_loaded else "seeding")
        look = _Look(world, date, "stamped" if is_loaded else "do not count")
        self._looks = deque([look], _MOST_WAITING_LOOKS)
        self._work: Iterator[None] | None = None
        self._known: dict[Track, int] = {}  # with the generation until which each is looked for
        self._follower = Follower(self._cells_at, self._was_stamped_at)
        self._entry_ids: dict[Track, str | None] = {}  # of the rare objects that have lasted

    @property
    def has_work(self) -> bool:
        return self._work is not None or bool(self._looks)

    @property
    def notable(self) -> list[Track]:
        """The spaceships and the rare objects that are on the board."""
        return [one.track for one in self._follower.going]

    def think(self) -> None:
        """Work for a moment on identifying the board's objects, then return to the caller."""
        self._work = self._work or self._take(self._looks.popleft())
        try:
            next(self._work)
        except StopIteration:
            self._work = None

    def follow(self, event: Event) -> None:
        world, date, generation = event.after, event.when.date, event.after.board.generation
        self._takes_notes = world.is_life and not event.is_on_show
        if event.cause not in _ORIGIN_OF_CAUSE:
            self._start_on(world, date, is_loaded=event.cause is Cause.LOAD)
            return
        self._remember(date, _ORIGIN_OF_CAUSE[event.cause])
        self._follow_the_notable(generation, date)
        coming = world.plan.forecast_at(generation - 1) if world.plan else None
        look_ticks = max(_LOOK_TICKS, world.board.cells.size // _CELLS_A_TICK)
        if event.cause is Cause.STAMP:
            self._looks.append(_Look(world, date, "stamped", event.stamp))
        elif event.cause is Cause.PLANTING:
            self._looks.append(_Look(world, date, "do not count", event.stamp))
        elif coming and coming.first == generation:  # so that it is marked from its first tick
            self._looks.append(_Look(world, date, "arose", is_for_the_rare=True))
        elif generation >= self._looked_at + look_ticks and not self.has_work:
            self._looked_at, settled = generation, self._cells_at(generation - _SETTLED_TICKS)
            self._looks.append(_Look(world, date, "arose", settled_cells=settled))

    # ---- The last ticks ----

    def _remember(self, date: float, origin: Origin) -> None:
        world = self._timeline.world
        cells, generation, frames = world.board.cells, world.board.generation, world.keyframes
        self._past[generation] = _Past(np.packbits(cells), date, origin)
        self._past.pop(generation - PAST_TICKS, None)
        if origin != "rules" or generation % PAST_TICKS == 0:
            frames = tuple(one for one in frames if one.board.generation < generation)
            while frames[1:] and frames[1].board.generation <= generation - PAST_TICKS:
                frames = frames[1:]
            new = Keyframe(Prelude.of(cells, world.edges, generation), origin)
            self._timeline.note(keyframes=(*frames, new))

    def _recall(self, world: World, date: float) -> None:
        """Recompute the last few generations from saved boards, so objects can be traced back."""
        frames, now = {one.board.generation: one for one in world.keyframes}, world.board.generation
        cells = world.board.cells
        for generation in range(min(frames), now + 1):
            if frame := frames.get(generation):
                cells = frame.board.world().cells
            if generation > now - PAST_TICKS:
                origin = frame.origin if frame else "rules"
                self._past[generation] = _Past(np.packbits(cells), date, origin)
            cells = evolve(cells, rule=world.rule, edges=world.edges)

    def _was_stamped_at(self, generation: int, by: tuple[Origin, ...] = _STAMPERS) -> bool:
        return generation in self._past and self._past[generation].origin in by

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
            if found is None or (look.is_for_the_rare and not is_rare(found.apgcode)):
                continue
            known = expected.get((found.apgcode, (found.top, found.left)))
            track, before = known or Track(found, generation, world), look.settled_cells
            if known or before is None or track.holds(before, generation - _SETTLED_TICKS):
                seen.append(self._noticed(track, look, is_new=known is None))
        if look.stamp is None and not look.is_for_the_rare:
            self._known = {one: until for one, until in self._known.items() if until >= generation}
        if self._takes_notes:
            self.guide = noted(self.guide, seen, look.date)

    def _noticed(self, track: Track, look: _Look, is_new: bool) -> Seen:
        generation, how = look.world.board.generation, look.new_ones if is_new else "do not count"
        self._known[track] = generation + _KNOWN_TICKS if track.is_rare else generation
        is_notable = track.is_rare or track.found.kind == "spaceship"
        is_free = track.holds(look.world.board.cells, generation)
        if is_notable and is_free and track not in self.notable:
            first = self._follower.take_up(track, generation, is_new=how == "arose").first
            if track.is_rare and how == "arose":  # it counts later, if it becomes a sighting
                just_before = range(first - ARISES_AFTER_TICKS + 1, first + 1)
                is_a_persons = any(self._was_stamped_at(one, ("person",)) for one in just_before)
                how = "stamped" if is_a_persons else "do not count"
        return Seen(track.found.apgcode, arose=how == "arose", stamped=how == "stamped")

    # ---- Sightings ----

    def _follow_the_notable(self, generation: int, date: float) -> None:
        self._follower.follow_to(generation)
        going = self._follower.going if self._takes_notes else []
        lasting = {one.track: one for one in going if one.track.is_rare and one.has_lasted}
        ids = self._entry_ids = {t: i for t, i in self._entry_ids.items() if t in lasting}
        for track, one in lasting.items():
            if track not in ids:
                ids[track] = self._id_in_the_diary(one)
                if not ids[track] and self._follower.is_a_sighting(one):
                    ids[track] = self._enter(one, date)
            if entry_id := ids[track]:
                self._note_the_length(entry_id, one.last)

    def _id_in_the_diary(self, one: Followed) -> str | None:
        """Return the ID under which an object or its mirror image was already logged, or None."""
        for entry in self.diary:
            known_until = entry.generation + entry.ticks + _KNOWN_TICKS
            if entry.apgcode == one.apgcode and entry.generation <= one.last <= known_until:
                is_free = entry.generation == one.first and entry.id not in self._entry_ids.values()
                if is_free or entry.box == one.track.box_at(entry.generation):
                    return entry.id
        return None

    def _enter(self, sighting: Followed, date: float) -> str:
        track, apgcode = sighting.track, sighting.apgcode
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
        return entry.id

    def _prelude_to(self, first: int) -> Prelude:
        """Return a board from shortly before a sighting, from which it can be replayed."""
        start, earliest_date = first, self._past[first].date - _PRELUDE_SECONDS
        while first - start < _PRELUDE_TICKS and self._past[start].origin == "rules":
            before = self._past.get(start - 1)
            if before is None or (before.date < earliest_date and start < first):
                break
            start -= 1
        cells = self._cells_at(start)
        assert cells is not None
        return Prelude.of(cells, self._world.edges, start)

    def _note_the_length(self, entry_id: str, last: int) -> None:
        for index, entry in enumerate(self.diary):
            if entry.id == entry_id:
                longer = replace(entry, ticks=max(entry.ticks, last - entry.generation + 1))
                self.diary = (*self.diary[:index], longer, *self.diary[index + 1 :])
                return
