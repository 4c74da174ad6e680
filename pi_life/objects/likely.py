"""This module lists how well-known objects split into clumps of cells, to help recognise them.

Distance cannot tell a pulsar's twelve clumps from the debris beside them, and there are too many
subsets to try. A match with this list is only a hint, which is confirmed by running the cells.
"""

from typing import TypeAlias

from pi_life.engine.formula import rule_function_of
from pi_life.grid import HEADINGS, turned
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.isolation import MARGIN, Work, recurrence_of
from pi_life.objects.names import NAMED_RULE, NAMES
from pi_life.objects.patch import Patch, cropped, islands_in, plane_of

# From an island's plane to the groups whose largest island it is, placed from its corner.
Groups: TypeAlias = dict[int, list[Patch]]

_LIFE = rule_function_of(NAMED_RULE)
_groups: Groups = {}


def likely_groups() -> Work[Groups]:
    """Return how the separate pieces of each well-known object are laid out. Cache the result."""
    if not _groups:
        groups: Groups = {}
        for plane in (yield from _named_phases_of_several_islands()):
            islands = [cropped(island, MARGIN) for island in islands_in(plane)]
            whole = cropped(plane, MARGIN)
            most_cells = max(island.plane.bit_count() for island in islands)
            for island in islands:
                if island.plane.bit_count() == most_cells:
                    group = whole.moved(-island.top, -island.left)
                    groups.setdefault(island.plane, []).append(group)
            yield None
        _groups.update(groups)
    return _groups


def _named_phases_of_several_islands() -> Work[list[int]]:
    planes = set()
    for code in NAMES:
        recurrence = yield from recurrence_of(cropped(plane_of(cells_of_apgcode(code))), _LIFE)
        assert recurrence
        for phase in recurrence.phases[1:]:
            yield None
            if next(islands_in(phase)) != phase:
                cells = cropped(phase).cells()
                for heading in range(HEADINGS):
                    planes.add(cropped(plane_of(turned(cells, heading))).framed(MARGIN))
                    yield None
    return sorted(planes)
