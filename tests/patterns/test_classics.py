import json

import numpy as np
import pytest

from pi_life import evolve
from pi_life.errors import spelt
from pi_life.objects.names import in_full
from pi_life.patterns.classics import CLASSICS, KINDS
from support import cropped


@pytest.fixture
def facts(shared, name):
    known = json.loads((shared / "known_patterns.json").read_text())
    (fact,) = (one for one in known if spelt(in_full(one["name"]), [name]))
    assert fact["kind"] == KINDS[name]
    return fact


def of_kind(*kinds):
    return pytest.mark.parametrize("name", [name for name in CLASSICS if KINDS[name] in kinds])


@of_kind("still life", "oscillator", "spaceship")
def test_period_displacement_and_population(name, facts):
    phases = [np.pad(CLASSICS[name].cells, 12)]
    for _ in range(facts["period"]):
        phases.append(evolve(phases[-1], edges="dead"))
    repeats = [np.array_equal(cropped(phase), CLASSICS[name].cells) for phase in phases[1:]]
    moved = np.argwhere(phases[-1]).min(axis=0) - 12
    populations = [phase.sum() for phase in phases]
    assert repeats == [False] * (facts["period"] - 1) + [True]
    assert sorted(abs(moved), reverse=True) == facts["displacement"]
    assert (min(populations), max(populations)) == (
        facts["min_population"],
        facts["max_population"],
    )


@of_kind("gun")
def test_a_gun_adds_a_glider_each_period(name, facts):
    board = np.pad(CLASSICS[name].cells, 40)
    populations = [evolve(board, n * facts["period"], edges="dead").sum() for n in range(4)]
    assert populations == [
        facts["population"] + n * facts["cells_added_per_period"] for n in range(4)
    ]


@of_kind("methuselah")
def test_a_methuselah_ends_as_recorded(name, facts):
    """Gliders are counted and taken off as they near the edge, so that a small board will do."""
    board, escaped = np.pad(CLASSICS[name].cells, 300), 0
    assert board.sum() == facts["population"]
    for done in range(0, facts["lifespan"], 16):
        board = evolve(board, min(16, facts["lifespan"] - done), edges="dead")
        inner = np.pad(board[30:-30, 30:-30], 30)
        near = np.pad(board[26:-26, 26:-26], 26)
        if (inner == near).all():  # no glider is halfway across the line
            escaped, board = escaped + board.sum() - inner.sum(), inner
    assert board.sum() + escaped == facts["final_population"]
