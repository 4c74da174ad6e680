"""This module tests whether some cells are an object, by running them alone in empty space."""

from collections.abc import Generator, Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from pi_life.engine.circuit import RuleFunction, next_generation
from pi_life.grid import HEADINGS, Cells, turned
from pi_life.objects.apgcode import canonical, picture_of
from pi_life.objects.patch import (
    MOST_SIDE,
    ROW_BITS,
    Patch,
    cropped,
    first_bit,
    islands_in,
    shifted,
    spread,
)

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]  # yields wherever the work may pause
Kind: TypeAlias = Literal["still life", "oscillator", "spaceship"]

MARGIN = 10  # cells; whatever gets this far from its box within a period is given up
_MOST_GENERATIONS = 72  # a period of 64, and time to grow any sparks that were left out
_GENERATIONS_A_SLICE = 24
_MOST_REMEMBERED = 4096  # figures, which take about 1 MB
_MOST_CELLS_TO_RECUR = 12  # a larger figure that is no object is hardly ever seen twice


class Specimen(NamedTuple):
    """One phase of an object in one orientation, with its apgcode, period and movement."""

    apgcode: str
    kind: Kind
    period: int
    travel: tuple[int, int]
    cells: Cells
    track: Patch  # every cell that is alive within one period, from this phase's corner


Objects: TypeAlias = tuple[tuple[Patch, Specimen], ...]


class Recurrence(NamedTuple):
    phases: list[int]  # planes with a MARGIN, from now until one period on
    shift: int  # bits moved in one period


_remembered: dict[tuple[RuleFunction, int], Objects] = {}


def objects_in(figure: Patch, rule_function: RuleFunction) -> Work[Objects]:
    """Return the objects that some cells seem to form, placed from the cells' top left corner.

    An object may include extra cells, such as a spaceship's sparks, so check it against the board.
    """
    objects = _remembered.get((rule_function, figure.plane))
    if objects is None:
        objects = yield from _examine(figure, rule_function)
        if objects or figure.plane.bit_count() <= _MOST_CELLS_TO_RECUR:
            if len(_remembered) >= _MOST_REMEMBERED:
                _remembered.clear()
            _remembered[rule_function, figure.plane] = objects
    return objects


def act_on_each_other(
    patches: list[Patch], whole: Patch, ticks: int, rule_function: RuleFunction
) -> bool:
    """Return whether groups of cells evolve differently together than apart, within `ticks`."""
    together = whole.framed(MARGIN)
    alone = [
        patch.framed(MARGIN) << (patch.top - whole.top) * ROW_BITS + patch.left - whole.left
        for patch in patches
    ]
    for _ in range(ticks):
        together = next_generation(together, ROW_BITS, rule_function)
        alone = [next_generation(plane, ROW_BITS, rule_function) for plane in alone]
        if together != _union(alone):
            return True
    return False


def recurrence_of(figure: Patch, rule_function: RuleFunction) -> Work[Recurrence | None]:
    """Run a pattern in empty space to find its repeating cycle. Return None if none is found."""
    fence = _fence(figure.height, figure.width)
    plane = figure.framed(MARGIN)
    history: list[int] = []
    seen_at: dict[int, int] = {}
    for generation in range(_MOST_GENERATIONS + 1):
        history.append(plane)
        # Without the empty bits before it, a figure is the same number wherever it has moved.
        entered = seen_at.setdefault(plane >> first_bit(plane), generation)
        if entered != generation:
            return _rewound(history, entered, fence)
        plane = next_generation(plane, ROW_BITS, rule_function)
        if not plane or plane & fence:
            break
        if len(history) % _GENERATIONS_A_SLICE == 0:
            yield None
    return None


def _rewound(history: list[int], entered: int, fence: int) -> Recurrence | None:
    period = len(history) - 1 - entered
    shift = first_bit(history[-1]) - first_bit(history[entered])
    phases = []
    for generation in range(period + 1):
        laps, step = divmod(generation - entered, period)
        later = history[entered + step]
        phase = shifted(later, laps * shift)
        if phase & fence or phase.bit_count() != later.bit_count():
            return None
        phases.append(phase)
    return Recurrence(phases, shift)


@lru_cache(maxsize=256)
def _fence(height: int, width: int) -> int:
    """Return a bit mask of an outline round a pattern, used to detect it spreading too far."""
    far_side = 1 << width + 2 * MARGIN - 1
    across, sides = 2 * far_side - 1, far_side | 1
    rows = [across, *[sides] * (height + 2 * MARGIN - 2), across]
    return int.from_bytes(b"".join([row.to_bytes(ROW_BITS // 8, "big") for row in rows]), "big")


def _examine(figure: Patch, rule_function: RuleFunction) -> Work[Objects]:
    recurrence = yield from recurrence_of(figure, rule_function)
    if recurrence is None:
        return ()
    given, now = figure.framed(MARGIN), recurrence.phases[0]
    if not given & now or given & spread(now) & ~now:
        return ()  # it only settles into something else

    objects = []
    for part in (yield from _parts(recurrence, rule_function)):
        patch = cropped(part[0], MARGIN)
        if max(patch.height, patch.width) <= MOST_SIDE:
            objects.append((patch, (yield from _specimen(part))))
    return tuple(objects)


def _parts(recurrence: Recurrence, rule_function: RuleFunction) -> Work[list[list[int]]]:
    """Split a repeating pattern into its smallest independent parts, and return each one's phases.

    Each clump of cells starts as a part. A part that differs when run alone joins those it needs.
    """
    parts = [[island] for island in islands_in(recurrence.phases[0])]
    if len(parts) == 1:
        return [recurrence.phases]
    for whole in recurrence.phases[1:]:
        while True:
            yield None
            nexts = [next_generation(part[-1], ROW_BITS, rule_function) for part in parts]
            reaches = [spread(part[-1]) for part in parts]
            strays = [alone ^ (whole & reach) for alone, reach in zip(nexts, reaches, strict=True)]
            if not any(strays):
                break
            parts = _merged(parts, _culprits(strays, reaches))
        for part, alone in zip(parts, nexts, strict=True):
            part.append(alone)

    # A spark dies by itself. It belongs to the part that makes it again.
    links = []
    for maker, part in enumerate(parts):
        made = shifted(part[-1], -recurrence.shift)
        links.append({maker} | {n for n, other in enumerate(parts) if other[0] & made})
        yield None
    return _merged(parts, links)


def _culprits(strays: list[int], reaches: list[int]) -> list[set[int]]:
    """Find which pieces of a pattern affect each other, and so belong to the same object."""
    meetings = []
    cells = _union(strays)
    while cells:
        cell = 1 << first_bit(cells)
        cells ^= cell
        meetings.append({n for n, reach in enumerate(reaches) if reach & cell})
    fewest = min(map(len, meetings))
    return [meeting for meeting in meetings if len(meeting) == fewest]


def _merged(parts: list[list[int]], links: list[set[int]]) -> list[list[int]]:
    groups = [{n} for n in range(len(parts))]
    for link in links:
        linked = link.union(*[group for group in groups if group & link])
        groups = [linked, *[group for group in groups if not group & link]]
    return [list(map(_union, zip(*[parts[n] for n in group], strict=True))) for group in groups]


def _specimen(phases: list[int]) -> Work[Specimen]:
    """Identify an object from successive generations of it, which may cover several periods."""
    now = cropped(phases[0])
    pictures = []
    for phase in phases[1:]:
        yield None
        later = cropped(phase)
        cells = later.cells()
        for heading in range(HEADINGS):
            pictures.append(picture_of(turned(cells, heading)))
            yield None
        if later.plane == now.plane:
            break
    period = len(pictures) // HEADINGS
    travel = later.top - now.top, later.left - now.left

    kind: Kind
    if any(travel):
        kind, prefix = "spaceship", f"xq{period}"
    elif period > 1:
        kind, prefix = "oscillator", f"xp{period}"
    else:
        kind, prefix = "still life", f"xs{now.plane.bit_count()}"
    cells.flags.writeable = False  # every find of this phase shares it
    track = cropped(_union(phases[: period + 1])).moved(-now.top, -now.left)
    return Specimen(f"{prefix}_{canonical(pictures)}", kind, period, travel, cells, track)


def _union(planes: Iterable[int]) -> int:
    return reduce(or_, planes)
