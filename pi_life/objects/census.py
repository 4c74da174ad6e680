"""This module finds the still lifes, oscillators and spaceships that stand free on a board.

Each clump of touching cells (an *island*) is run alone, to see whether it repeats. Clumps that do
not are run again with their neighbours, at growing distances. An object counts if its cells are all
on the board and no other live cell touches it, even if it is about to be hit. A larger object takes
the place of its parts: a pulsar's outer bars are not blinkers, nor a snacker four eaters.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pi_life.engine.evolve import evolve
from pi_life.engine.formula import rule_function_of
from pi_life.engine.rule import Edges, Rule, parse_rule
from pi_life.errors import InputError
from pi_life.grid import Cells, Place
from pi_life.objects.islands import MOST_DISTANCE, Island, Islands
from pi_life.objects.isolation import Kind, Specimen, Work, act_on_each_other, objects_in
from pi_life.objects.likely import Groups, likely_groups
from pi_life.objects.names import NAMED_RULE, NAMES
from pi_life.objects.patch import MOST_SIDE, Patch, joined, places_in

_TOUCHING_NEXT = 2  # cells; islands this near share a neighbour, so they can act on each other
_DISTANCES = (_TOUCHING_NEXT, 3, 5, 9, MOST_DISTANCE)  # cells; a shuttle runs far from its blocks
_PART_WITHIN = 3  # cells, as a pentadecathlon's end bar is from its middle
_SWEEPS_MEET_WITHIN = 4  # cells, from where one object goes to where the other now is
_CELLS_A_SLICE = 64


@dataclass(frozen=True)
class Found:
    """A still life, oscillator or spaceship that was found, with its place on the board."""

    apgcode: str
    name: str | None
    kind: Kind
    period: int
    top: int  # the box may run on past the last row or column, across the wrap
    left: int
    height: int
    width: int
    cells: Cells = field(compare=False, repr=False)  # this phase, cropped and read-only
    travel: tuple[int, int]  # rows and columns moved in one period


def census(cells: ArrayLike, *, rule: str = "B3/S23", edges: Edges = "wrap") -> list[Found]:
    """Return the objects that no other live cell touches, from top to bottom.

    `cells` is any 2-D array, where non-zero is alive. `rule` and `edges` are as for `evolve`.
    """
    objects = [found for found in search(cells, rule, edges) if found]
    return sorted(objects, key=lambda found: (found.top, found.left))


def search(
    cells: ArrayLike, rule: str, edges: Edges, among: Cells | None = None
) -> Iterator[Found | None]:
    """Find a board's objects in short steps: yield None at each pause, and the objects at the end.

    With `among`, a mask of the board, look only for objects that include one of the masked cells.
    """
    board = np.asarray(cells)
    if board.ndim != 2 or not board.size or board.dtype.kind not in "biuf":
        raise InputError(
            f"cells must be a 2-D array of numbers, at least 1x1, not {board.dtype} {board.shape}"
        )
    if edges not in ("wrap", "dead"):
        raise InputError(f"edges must be 'wrap' or 'dead', not {edges!r}")
    if among is not None and np.shape(among) != board.shape:
        raise InputError(f"among must be shaped as cells, {board.shape}, not {np.shape(among)}")
    survey = _Survey(board.astype(bool, copy=False), parse_rule(rule), edges)
    if among is None:
        return survey.everything()
    indices = np.flatnonzero(np.logical_and(board, among))
    return survey.including(divmod(int(index), board.shape[1]) for index in indices)


class _Claim(NamedTuple):
    found: Found
    patch: Patch
    islands: list[Island]
    sweep: Patch  # every cell that is alive within one period, from the patch's corner


class _Survey:
    def __init__(self, cells: Cells, rule: Rule, edges: Edges) -> None:
        self._height: int = cells.shape[0]
        self._width: int = cells.shape[1]
        self._rule, self._edges, self._rule_function = rule, edges, rule_function_of(rule)
        self._names = NAMES if rule == NAMED_RULE else {}
        self._islands = Islands(cells, edges)
        self._likely: Groups = {}
        self._tried_groups: set[Patch] = set()
        # These hold islands by their numbers.
        self._claims: dict[int, _Claim] = {}
        self._tried_alone: set[int] = set()
        self._crowded: set[int] = set()  # in a group too large to be an object

    def everything(self) -> Iterator[Found | None]:
        self._likely = yield from likely_groups()
        islands = []
        for place in self._islands.untraced():
            islands.append((yield from self._islands.at(*place)))
            yield None
        for island in islands:
            yield from self._try_alone(island)
        for distance in _DISTANCES:
            yield from self._try_groups(islands, distance)
        yield from self._try_neighbours(islands)
        yield from self._objects_of(islands)

    def including(self, places: Iterable[Place]) -> Iterator[Found | None]:
        self._likely = yield from likely_groups()
        wanted = yield from self._islands_at(places)
        for island in wanted:
            yield from self._try_alone(island)
        # What passes for a block or a blinker may be a part of something next to it.
        nearby = list(wanted)
        for island in wanted:
            claim = self._claims.get(island.number)
            if island.patch and (not claim or claim.found.period <= 2):
                nearby += yield from self._islands.near(island.patch, _PART_WITHIN)
            yield None
        for island in nearby:
            yield from self._try_alone(island)
        yield from self._try_groups(nearby, _TOUCHING_NEXT)
        for distance in _DISTANCES[1:]:
            yield from self._try_groups(wanted, distance)
        yield from self._try_neighbours(wanted)
        yield from self._objects_of(wanted)

    def _islands_at(self, places: Iterable[Place]) -> Work[list[Island]]:
        islands = {}
        for count, place in enumerate(places, 1):
            island = yield from self._islands.at(*place)
            if island.number not in islands or count % _CELLS_A_SLICE == 0:
                yield None
            islands[island.number] = island
        return list(islands.values())

    def _objects_of(self, islands: Sequence[Island]) -> Iterator[Found | None]:
        told = set()
        for island in islands:
            claim = self._claims.get(island.number)
            if claim and claim.islands[0].number not in told:
                told.add(claim.islands[0].number)
                yield claim.found
            yield None

    def _try_alone(self, island: Island) -> Work[None]:
        """Test whether a clump of cells is an object, or the largest piece of a well-known one."""
        if island.patch and island.number not in self._tried_alone:
            self._tried_alone.add(island.number)
            for layout in self._likely.get(island.patch.plane, ()):
                group = layout.moved(island.patch.top, island.patch.left)
                if not self._has_claim_as_large(island, group) and self._islands.hold(group):
                    yield from self._try(group)
                yield None
            if island.number not in self._claims:
                yield from self._try(island.patch, island)
        yield None

    def _try_groups(self, islands: Sequence[Island], distance: int) -> Work[None]:
        grouped: set[int] = set()
        for island in islands:
            number = island.number
            if number not in self._claims and number not in grouped and number not in self._crowded:
                members: set[int] = set()
                group = yield from self._group(island, distance, members)
                grouped |= members
                if not group:
                    self._crowded |= members
                elif group not in self._tried_groups:
                    self._tried_groups.add(group)
                    yield from self._try(group)
            yield None

    def _group(self, first: Island, distance: int, members: set[int]) -> Work[Patch | None]:
        """Join a clump of cells with its neighbours, in case together they form one object.

        Return None if the result is too large. Unidentified clumps are added to `members`.
        """
        members.add(first.number)
        group = newest = first.patch
        beside: set[int] = set()
        while group and newest:
            unexplained, explained = [], []
            for island in (yield from self._islands.near(newest, distance)):
                if island.number in members or island.number in beside:
                    continue
                yield from self._try_alone(island)
                if not island.patch or island.number in self._crowded:
                    return None
                if claim := self._claims.get(island.number):
                    beside.update(part.number for part in claim.islands)
                    explained.append(_placed_with(claim, island))
                else:
                    members.add(island.number)
                    unexplained.append(island.patch)
            group = joined([group, *unexplained, *explained])
            newest = joined(unexplained) if unexplained else None
        return group

    def _try_neighbours(self, islands: Sequence[Island]) -> Work[None]:
        """Test whether neighbouring objects affect each other, and so form one larger object."""
        done: set[int] = set()
        for island in islands:
            claim = self._claims.get(island.number)
            if claim is None or claim.islands[0].number in done:
                continue
            done.add(claim.islands[0].number)
            cluster, pairs = [(claim, claim.patch)], []
            for member, patch in cluster:  # the cluster grows during this loop
                for other, other_patch in (yield from self._claims_in_reach(member, patch)):
                    both = joined([patch, other_patch])
                    ticks = max(member.found.period, other.found.period)
                    if both and act_on_each_other(
                        [patch, other_patch], both, ticks, self._rule_function
                    ):
                        pairs.append(both)
                        if all(other is not known for known, _ in cluster):
                            done.add(other.islands[0].number)
                            cluster.append((other, other_patch))
                    yield None
            # Try pairs too, since one passer-by keeps the whole cluster from repeating.
            for group in [joined([patch for _, patch in cluster]), *pairs] if pairs else ():
                if group and group not in self._tried_groups:
                    self._tried_groups.add(group)
                    yield from self._try(group)

    def _claims_in_reach(self, claim: _Claim, patch: Patch) -> Work[list[tuple[_Claim, Patch]]]:
        """Return the other objects that are close enough for this one to touch as it runs."""
        sweep = claim.sweep.moved(patch.top, patch.left)
        if max(sweep.height, sweep.width) > MOST_SIDE:
            return []
        found: list[tuple[_Claim, Patch]] = []
        for island in (yield from self._islands.near(sweep, _SWEEPS_MEET_WITHIN)):
            yield from self._try_alone(island)
            other = self._claims.get(island.number)
            if other and other is not claim and all(other is not known for known, _ in found):
                found.append((other, _placed_with(other, island)))
        return found

    def _try(self, figure: Patch, island: Island | None = None) -> Work[None]:
        """Identify any objects that these cells form, and add them to the search's results."""
        for part, specimen in (yield from objects_in(figure, self._rule_function)):
            patch = part.moved(figure.top, figure.left)
            if self._islands.hold(patch) and self._has_room(patch, specimen):
                if island and patch == figure:
                    islands = [island]
                else:
                    cells = places_in(patch.plane)
                    places = ((patch.top + row, patch.left + column) for row, column in cells)
                    islands = yield from self._islands_at(places)
                self._claim(patch, specimen, islands)
            yield None

    def _has_room(self, patch: Patch, specimen: Specimen) -> bool:
        """Return whether the board leaves enough room for an object to move or oscillate."""
        track = specimen.track
        if self._edges == "dead":
            top, left = self._islands.on_board(patch.top + track.top, patch.left + track.left)
            return top + track.height <= self._height and left + track.width <= self._width
        height, width = track.height + _TOUCHING_NEXT, track.width + _TOUCHING_NEXT
        if height <= self._height and width <= self._width:
            return True
        if patch.height >= self._height or patch.width >= self._width:
            return False
        torus = np.zeros((min(height, self._height), min(width, self._width)), bool)
        torus[: patch.height, : patch.width] = specimen.cells
        later = evolve(torus, specimen.period, rule=str(self._rule))
        return np.array_equal(later, np.roll(torus, specimen.travel, axis=(0, 1)))

    def _has_claim_as_large(self, island: Island, patch: Patch) -> bool:
        claim = self._claims.get(island.number)
        return claim is not None and claim.patch.plane.bit_count() >= patch.plane.bit_count()

    def _claim(self, patch: Patch, specimen: Specimen, islands: list[Island]) -> None:
        if any(self._has_claim_as_large(island, patch) for island in islands):
            return
        for island in islands:
            if smaller := self._claims.get(island.number):
                for part in smaller.islands:
                    del self._claims[part.number]
        top, left = self._islands.on_board(patch.top, patch.left)
        found = Found(
            apgcode=specimen.apgcode,
            name=self._names.get(specimen.apgcode),
            kind=specimen.kind,
            period=specimen.period,
            top=top,
            left=left,
            height=patch.height,
            width=patch.width,
            cells=specimen.cells,
            travel=specimen.travel,
        )
        claim = _Claim(found, patch, islands, specimen.track)
        for island in islands:
            self._claims[island.number] = claim


def _placed_with(claim: _Claim, island: Island) -> Patch:
    claimed = next(part.patch for part in claim.islands if part.number == island.number)
    assert claimed and island.patch
    return claim.patch.moved(island.patch.top - claimed.top, island.patch.left - claimed.left)
