import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from pi_life import evolve
from pi_life.cli.record import generations
from pi_life.garden.worth import Worth
from pi_life.objects.sightings import Sighting
from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Change, Resize, Stamp
from support import Rig


def boards(ticks, wall=None, **flags):
    wall = wall or Rig(**flags).wall
    return np.array([wall.world.board.cells for _ in generations(wall, ticks, 0)])


def lively(day):
    changed = [(day[30:] ^ day[30 - n : -n]).sum(axis=(1, 2)) for n in (2, 30)]
    return np.minimum(*changed) >= max(24, day[0].size / 100)


def interventions(day, **world):
    """For each: what the rules gave, and what was shown instead."""
    by_the_rules = (evolve(board, **world) for board in day[:-1])
    return [pair for pair in zip(by_the_rules, day[1:], strict=True) if (pair[0] != pair[1]).any()]


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_the_board_stays_lively_on_a_few_small_stamps_in_empty_space(edges):
    day = boards(4000, edges=edges)
    stamps = interventions(day, edges=edges)
    assert lively(day).mean() >= 0.995
    assert 1 <= len(stamps) <= 12
    for expected, shown in stamps:
        rows, columns = np.nonzero(shown ^ expected)
        assert len(rows) <= 9
        around = np.s_[rows.min() - 2 : rows.max() + 3, columns.min() - 2 : columns.max() + 3]
        assert not expected[around].any()


def test_without_it_the_board_settles_by_the_rules_alone():
    day = boards(4000, gardener=False)
    assert not interventions(day)
    assert not lively(day)[-500:].any()


def test_a_seed_gives_the_same_day():
    assert np.array_equal(boards(1200, size="32x32"), boards(1200, size="32x32"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("start", [{"density": 0}, {"pattern": "pulsar", "gardener": True}])
def test_it_revives_an_empty_or_settled_board_within_60_ticks(seed, start):
    day = boards(100, seed=seed, **start)
    assert lively(day)[60 - 30 :].mean() > 0.9
    assert all((shown >= expected).all() for expected, shown in interventions(day))


def test_it_revives_a_large_board_too():
    assert lively(boards(80, size="256x128", density=0))[60 - 30 :].all()


@pytest.mark.parametrize("size", ["1x1", "1x40", "5x20", "20x2", "7x7"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_board_with_no_room_is_reseeded(size, edges):
    assert boards(200, size=size, edges=edges, density=1)[40:].any()


def test_gliders_that_circle_for_ever_are_not_enough():
    rig = Rig(density=0)
    glider = CLASSICS["glider"].cells
    rig.send(*(Stamp((5, 5 + 12 * n), glider) for n in range(5)))
    assert interventions(boards(800, rig.wall))


def test_a_flock_that_is_lively_but_goes_round_in_circles_gets_a_stamp():
    rig = Rig(density=0)
    glider = CLASSICS["glider"].cells
    rig.send(*(Stamp((y, x), glider) for y in (4, 20) for x in (4, 20, 36, 52)))
    left_alone = np.array([evolve(rig.board.cells, ticks) for ticks in range(100)])
    assert lively(left_alone).all()
    assert interventions(boards(300, rig.wall))


def test_it_reseeds_only_where_no_stamp_can_help():
    day = boards(200, rule="B8/S")
    assert any(shown.sum() > 100 for _, shown in interventions(day, rule="B8/S"))


@pytest.mark.parametrize("command", [Stamp(), Change({"rule": "highlife"}), Resize((40, 40))])
def test_it_plans_again_after_a_change(command):
    rig = Rig().wait(100).send(command)
    assert lively(boards(3000, rig.wall)).mean() > 0.99


def test_with_one_slice_of_thought_in_many_ticks_it_still_plants():
    wall = Rig(density=0).wall
    for tick in range(3000):
        if tick % 8 == 0:
            [worker.think() for worker in wall.background_work()]
        wall.advance(wall.next_wake(), 0)
        if wall.world.board.population:
            break
    assert 0 < wall.world.board.population <= 9


@pytest.mark.parametrize("size", ["64x32", "256x128"])
def test_after_racing_on_a_slow_machine_it_is_lively_again_within_60_ticks(size):
    wall = Rig(size=size, density=0).wall
    for tick in range(3000):
        if tick % 50 == 0:
            [worker.think() for worker in wall.background_work()]
        wall.advance(wall.next_wake(), 0)
    assert lively(boards(150, wall))[60 - 30 :].mean() > 0.9


@pytest.mark.parametrize("rule", ["daynight", "highlife", "seeds", "maze"])
def test_each_named_rule_is_kept_worth_watching(rule):
    day = boards(3000, rule=rule)
    assert 0.03 < np.median(day.mean(axis=(1, 2))) < 0.75
    assert lively(day).mean() > (0.55 if rule == "maze" else 0.95)
    assert len({board.tobytes() for board in day[30:][lively(day)]}) > 0.95 * lively(day).sum()


def test_it_prefers_what_is_new_long_and_seen_by_day():
    def worth(code="xq4_6frc", first=20_000, ticks=30):
        track = SimpleNamespace(found=SimpleNamespace(apgcode=code))
        return values.worth([Sighting(track, first, first + ticks)], 19_000)

    values = Worth(0, is_lit_at=lambda generation: generation < 21_000)
    usual = worth()
    assert worth(ticks=300) > usual > worth(first=22_000)
    values.note_stamp(0, [Sighting(SimpleNamespace(found=SimpleNamespace(apgcode="a")), 19_000, 0)])
    assert worth("a") < worth("b")


def test_after_many_stamps_a_sighting_is_worth_less_until_it_has_held_back():
    track = SimpleNamespace(found=SimpleNamespace(apgcode="xq4_6frc"))
    sightings = [Sighting(track, 20_000, 20_030)]
    sparing, lavish = (Worth(0, is_lit_at=lambda _generation: True) for _ in range(2))
    for generation in range(100, 3000, 100):
        lavish.note_stamp(generation, [])
    assert 0 < lavish.worth(sightings, 3000) < sparing.worth(sightings, 3000) / 4
    assert lavish.worth(sightings, 19_000) == sparing.worth(sightings, 19_000)


def test_the_loop_lets_it_think():
    assert Rig(density=0).wait(60 * 2.4).board.population > 24


def test_a_dropped_plan_is_freed_at_once():
    rig = Rig().wait(3)
    gc.disable()
    try:
        plan = weakref.ref(rig.wall.gardener._plan)
        rig.send(Stamp())
        assert plan() is None
    finally:
        gc.enable()
