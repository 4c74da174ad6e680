"""Takes a census now and then, follows what it finds, and keeps the guide up to date."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from pi_life.grid import Cells
from pi_life.life.timeline import Cause, Event
from pi_life.life.world import World
from pi_life.objects.census import Found, search
from pi_life.objects.guide import Guide, Seen, noted
from pi_life.objects.sightings import ARISES_AFTER_TICKS, Follower, Track, without_twins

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
    among: Cells | None = None  # the cells of a stamp, or None for the whole board
    by_a_person: bool = False
    seen_before: bool = False  # the board has been here before, so nothing on it is new
    settled_cells: Cells | None = None  # the board as it was _SETTLED_TICKS before


class Watcher:
    def __init__(self, world: World, guide: Guide, is_a_pattern: bool, date: float) -> None:
        self.guide = guide
        self.latest_sighting: RareSighting | None = None
        self._keeps_the_guide = world.is_life
        self._start_on(_Look(world, date, by_a_person=is_a_pattern, seen_before=True))

    def _start_on(self, look: _Look) -> None:
        self._looked_at = look.world.board.generation
        self._past = {self._looked_at: look.world.board.cells}
        self._looks = deque([look], _MOST_WAITING_LOOKS)
        self._work: Iterator[None] | None = None
        self._known: list[Track] = []
        self._stamped_at = deque([self._looked_at], _PAST_TICKS)  # generations
        self._follower = Follower(self._past.get)
        self._arisen: set[Track] = set()  # the rare ones that have yet to last long enough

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
        world, date, board = event.after, event.when.date, event.after.board
        self._keeps_the_guide = world.is_life and not event.is_on_show
        match event.cause:
            case Cause.STEP:
                self._past[board.generation] = board.cells
                self._past.pop(board.generation - _PAST_TICKS - 1, None)
                self._follow_the_notable(board.generation)
                look_ticks = max(_LOOK_TICKS, board.cells.size // _CELLS_A_TICK)
                if board.generation >= self._looked_at + look_ticks and not self.has_work:
                    self._looked_at = board.generation
                    settled_cells = self._past.get(board.generation - _SETTLED_TICKS)
                    self._looks.append(_Look(world, date, settled_cells=settled_cells))
            case Cause.STAMP | Cause.PLANTING:
                self._past[board.generation] = board.cells
                if board.generation not in self._stamped_at:
                    self._stamped_at.append(board.generation)
                stamp = board.cells & ~event.before.board.cells
                self._looks.append(_Look(world, date, stamp, event.cause is Cause.STAMP))
                self._follow_the_notable(board.generation)
            case cause:
                is_new = cause in (Cause.LOAD, Cause.RESEED, Cause.GARDENER)
                look = _Look(world, date, by_a_person=cause is Cause.LOAD, seen_before=not is_new)
                self._start_on(look)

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
            before = look.settled_cells
            if known or before is None or track.holds(before, generation - _SETTLED_TICKS):
                tracks.append(track)
                seen.append(Seen(found.apgcode, is_new, look.by_a_person))
                if (track.is_rare or found.kind == "spaceship") and track not in self.notable:
                    first = self._follower.take_up(track, generation).first
                    was_stamped = any(
                        0 <= first - at < ARISES_AFTER_TICKS for at in self._stamped_at
                    )
                    if is_new and track.is_rare and not was_stamped:
                        self._arisen.add(track)
        self._known = tracks if look.among is None else self._known + tracks
        if self._keeps_the_guide:
            self.guide = noted(self.guide, seen, look.date)

    def _follow_the_notable(self, generation: int) -> None:
        self._arisen -= {ended.track for ended in self._follower.follow_to(generation)}
        new = [one for one in self._follower.going if one.counts and one.track in self._arisen]
        self._arisen -= {sighting.track for sighting in new}
        for sighting in without_twins(new) if self._keeps_the_guide else ():
            number = self.latest_sighting.number + 1 if self.latest_sighting else 1
            self.latest_sighting = RareSighting(number, sighting.track.found)
