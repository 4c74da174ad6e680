"""Takes a census now and then, follows what it finds, and keeps the guide up to date."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pi_life.arrays import Cells
from pi_life.engine.census import Found, search
from pi_life.guide.entries import Guide, Seen, noted
from pi_life.life.timeline import Cause, Event
from pi_life.life.track import SIGHTING_TICKS, Track
from pi_life.life.world import World

_LOOK_TICKS = 12  # between censuses
_CELLS_A_TICK = 4096  # a large board is looked at less often
_SETTLED_TICKS = 8  # a shape in a churning soup is not an object until it has lasted so long
_PAST_TICKS = 2 * _LOOK_TICKS
_MOST_WAITING_LOOKS = 4


class RareSighting(NamedTuple):
    number: int  # in this run
    found: Found


class _Look(NamedTuple):
    world: World
    date: float
    past: tuple[Cells, ...]  # the boards before it, the latest last
    among: Cells | None  # the cells of a stamp, or None for the whole board
    by_a_person: bool
    seen_before: bool  # the board is one that has been here before, so nothing on it is new


@dataclass
class _Followed:
    track: Track
    since: int  # generation
    awaits_a_sighting: bool


class Watcher:
    def __init__(self, world: World, guide: Guide, is_a_pattern: bool, date: float) -> None:
        self.guide = guide
        self._keeps_the_guide = world.is_life
        self.latest_sighting: RareSighting | None = None
        self._world = world
        self._past = deque[Cells](maxlen=_PAST_TICKS)
        self._looks = deque[_Look](maxlen=_MOST_WAITING_LOOKS)
        self._work: Iterator[None] | None = None
        self._known: list[Track] = []
        self._notable: list[_Followed] = []  # the spaceships and the rare, followed tick by tick
        self._looked_at = 0
        self._start_on(world, date, by_a_person=is_a_pattern, seen_before=True)

    @property
    def has_work(self) -> bool:
        return self._work is not None or bool(self._looks)

    @property
    def notable(self) -> list[Track]:
        return [followed.track for followed in self._notable]

    def think(self) -> None:
        """One short slice of a census."""
        if self._work is None:
            self._work = self._take(self._looks.popleft())
        if next(self._work, "done"):
            self._work = None

    def follow(self, event: Event) -> None:
        self._world = world = event.after
        self._keeps_the_guide, date = world.is_life and not event.is_on_show, event.when.date
        match event.cause:
            case Cause.STEP:
                self._past.append(event.before.board.cells)
                self._follow_the_notable()
                look_ticks = max(_LOOK_TICKS, world.board.cells.size // _CELLS_A_TICK)
                if world.board.generation >= self._looked_at + look_ticks and not self.has_work:
                    self._looked_at = world.board.generation
                    self._looks.append(_Look(world, date, tuple(self._past), None, False, False))
            case Cause.STAMP | Cause.PLANTING:
                stamp = world.board.cells & ~event.before.board.cells
                self._looks.append(_Look(world, date, (), stamp, event.cause is Cause.STAMP, False))
                self._follow_the_notable()
            case cause:
                is_new = cause in (Cause.LOAD, Cause.RESEED, Cause.GARDENER)
                self._start_on(world, date, cause is Cause.LOAD, seen_before=not is_new)

    def _start_on(self, world: World, date: float, by_a_person: bool, seen_before: bool) -> None:
        self._past.clear()
        self._looks.clear()
        self._known, self._notable, self._work = [], [], None
        self._looked_at = world.board.generation
        self._looks.append(_Look(world, date, (), None, by_a_person, seen_before))

    def _take(self, look: _Look) -> Iterator[None]:
        world, generation = look.world, look.world.board.generation
        expected = {}
        for track in self._known:
            expected[track.found.apgcode, track.corner_at(generation)] = track
            yield None
        tracks, seen = [], []
        for found in search(world.board.cells, world.rule, world.edges, look.among):
            yield None
            if found is None:
                continue
            known = expected.get((found.apgcode, (found.top, found.left)))
            track = known or Track(found, generation, world)
            is_new = known is None and not look.seen_before
            if known or self._has_settled(track, look):
                tracks.append(track)
                seen.append(Seen(found.apgcode, is_new, look.by_a_person))
                if (track.is_rare or found.kind == "spaceship") and track not in self.notable:
                    arose = is_new and track.is_rare and not look.by_a_person
                    self._notable.append(_Followed(track, _first_generation(track, look), arose))
        self._known = tracks if look.among is None else self._known + tracks
        if self._keeps_the_guide:
            self.guide = noted(self.guide, seen, look.date)

    def _has_settled(self, track: Track, look: _Look) -> bool:
        if len(look.past) < _SETTLED_TICKS:
            return True
        return track.holds(look.past[-_SETTLED_TICKS], look.world.board.generation - _SETTLED_TICKS)

    def _follow_the_notable(self) -> None:
        cells, generation = self._world.board.cells, self._world.board.generation
        self._notable = [one for one in self._notable if one.track.holds(cells, generation)]
        for one in self._notable:
            if one.awaits_a_sighting and generation - one.since >= SIGHTING_TICKS:
                one.awaits_a_sighting = False
                if self._keeps_the_guide:
                    number = self.latest_sighting.number + 1 if self.latest_sighting else 1
                    self.latest_sighting = RareSighting(number, one.track.found)


def _first_generation(track: Track, look: _Look) -> int:
    first = look.world.board.generation
    for cells in reversed(look.past):
        if not track.holds(cells, first - 1):
            break
        first -= 1
    return first
