import gc
import weakref

import numpy as np
import pytest

from pi_life import census, evolve
from pi_life.garden.aims import StayLively
from pi_life.garden.future import Future
from pi_life.objects import isolation
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.names import NAMES
from pi_life.objects.sightings import Followed, Track
from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Change, Resize, Stamp
from support import Rig, assert_is_a_small_stamp_in_empty_space, boards, interventions, lively


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_the_board_stays_lively_on_a_few_small_stamps_in_empty_space(edges):
    day = boards(2000, edges=edges, blooms=False)
    stamps = interventions(day, edges=edges)
    assert lively(day).mean() >= 0.97
    assert len(stamps) <= 12
    for expected, shown in stamps:
        assert_is_a_small_stamp_in_empty_space(expected, shown, edges == "wrap", most_cells=6)


def test_without_it_the_board_settles_by_the_rules_alone():
    day = boards(2500, gardener=False, size="24x24")
    assert not interventions(day)
    assert not lively(day)[-500:].any()


def test_a_seed_gives_the_same_day():
    assert np.array_equal(boards(600, size="32x32"), boards(600, size="32x32"))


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
    assert lively(boards(1200, rig.wall)).mean() > 0.95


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
    day = boards(2000, rule=rule)
    assert 0.03 < np.median(day.mean(axis=(1, 2))) < 0.75
    assert lively(day).mean() > (0.55 if rule == "maze" else 0.95)
    assert len({board.tobytes() for board in day[30:][lively(day)]}) > 0.95 * lively(day).sum()


PULSAR = next(code for code, name in NAMES.items() if name == "pulsar")
PRE_PULSAR = np.array([[1] * 5 + [0] + [1] * 5], bool)


def worth(rig, code=PULSAR, ticks_from_now=0, left=20):
    """What such a sighting is worth to the wall's own gardener, in its next search."""
    world, first = rig.send(Stamp((1, 1), np.ones((1, 1), bool))).wall.world, rig.board.generation
    cells = np.roll(np.pad(cells_of_apgcode(code), [(8, 32), (0, 64)])[:32, :64], left, axis=1)
    first, (found,) = first + ticks_from_now, census(cells)
    brief = rig.wall.gardener._search._brief._replace(ticks_since_a_sighting=2000)
    aim = StayLively(Future(world), world.cycle, brief)
    return aim._worth_of(Followed(Track(found, first, world), first, first + 30, True))


def test_a_kind_is_worth_less_each_time_that_it_is_seen_also_after_a_restart():
    rig = Rig(remember=True, density=0, gardener=False)
    worths = [worth(rig)]
    for column in (14, 46):
        worths.append(worth(rig.wait(9).send(Stamp((16, column), PRE_PULSAR)).wait(200)))
    assert worths[0] > 10 * worths[1] > 10 * worths[2]
    rig.stop()
    rig = Rig(remember=True, density=0, gardener=False)
    assert (worth(rig), worth(rig, "xq4_6frc")) == (worths[2], worths[0])


def test_a_sighting_is_worth_less_at_night_or_across_an_edge():
    night = {"night": "clock", "night_start": "22:00", "night_end": "07:00", "time_zone": "UTC"}
    rig = Rig(remember=True, density=0, gardener=False, **night)
    assert worth(rig) > 2 * worth(rig, ticks_from_now=12 * 1500)
    assert worth(rig) > 2 * worth(rig, left=60)


@pytest.mark.parametrize("slices", [1, 7, 40])
def test_a_plan_that_is_late_is_never_planted_on_live_cells(slices):
    wall, day = Rig(size="32x32").wall, []
    for _ in range(1500):
        day.append(wall.world.board.cells)
        for _ in range(slices):
            [worker.think() for worker in wall.background_work()]
        wall.advance(wall.next_wake(), 0)
    stamps = interventions(np.array(day))
    assert stamps
    for expected, shown in stamps:
        assert_is_a_small_stamp_in_empty_space(expected, shown, wraps=True)


def test_a_look_never_changes_a_cell(cli):
    watched = boards(500, seed=3, size="64x64", palette="aurora")
    isolation._remembered.clear()
    cli("record plain.npy --seed 3 --size 64x64 --ticks 500 --palette mist")
    assert np.array_equal(watched, np.load("plain.npy"))


@pytest.mark.parametrize("shape", [(1, 1), (4096, 1), (1, 4096), (2, 3), (3, 90), (17, 16)])
def test_a_board_of_any_shape_runs(shape):
    assert boards(35, size="{1}x{0}".format(*shape)).shape == (35, *shape)
    assert boards(35, Rig(seeding="bloom").send(Resize(shape)).wall).shape == (35, *shape)


def test_the_loop_lets_it_think():
    assert Rig(density=0).wait(60 * 2.4).board.population > 24


def test_a_dropped_plan_is_freed_at_once():
    rig = Rig().wait(3)
    gc.disable()
    try:
        plan = weakref.ref(rig.wall.gardener._search)
        rig.send(Stamp())
        assert plan() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("name", ["figure eight", "tumbler"])
def test_oscillators_that_are_lively_but_always_the_same_get_a_stamp(name):
    rig = Rig(density=0, gardener=False, stamp=name)
    rig.send(*(Stamp((y, x)) for y in (8, 24) for x in (8, 24, 40)), Change({"gardener": True}))
    assert interventions(boards(300, rig.wall))
