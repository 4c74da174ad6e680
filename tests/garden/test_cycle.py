import itertools

import numpy as np
import pytest

from pi_life import census, evolve
from pi_life.garden import cycle, gardener
from pi_life.garden.future import Future
from pi_life.garden.planner import Search
from pi_life.life.plan import Leg
from pi_life.life.symmetry import symmetries, symmetry_of
from pi_life.life.world import BareWorld
from pi_life.patterns.classics import CLASSICS
from pi_life.remote.views import state_of
from pi_life.wall.commands import Change, Load, Reseed, Return, Show, Stamp, Undo
from support import NOON, Rig, assert_is_a_small_stamp_in_empty_space, boards, interventions, lively


@pytest.fixture(autouse=True)
def short_days(monkeypatch):
    monkeypatch.setattr(cycle, "_FIRST_WILD_TICKS", (100, 200))
    monkeypatch.setattr(cycle, "_BLOOM_TICKS", (300, 400))
    monkeypatch.setattr(gardener, "_MOST_TICKS_AHEAD", 500)
    monkeypatch.setattr(gardener, "_CELLS_A_TICK", 1_500_000)


def run(wall, ticks):
    """The cells and the phase of each tick."""
    states = []
    for _ in range(ticks):
        states.append((wall.world.board.cells, state_of(wall.snapshot())["phase"]))
        wall.finish_background_work()
        wall.advance(wall.next_wake(), NOON)
    return np.array([cells for cells, _ in states]), [phase for _, phase in states]


def is_mirrored(cells):
    flips = cells[:, ::-1], cells[::-1, ::-1]
    shifts = itertools.product(flips, np.ndindex(2, 2))
    return any(np.array_equal(cells, np.roll(flip, shift, (0, 1))) for flip, shift in shifts)


@pytest.mark.parametrize(
    ("size", "edges"), [("64x32", "wrap"), ("32x16", "dead"), ("33x17", "wrap")]
)
def test_the_wall_thins_out_blooms_and_is_broken_by_a_glider(size, edges):
    day, phases = run(Rig(size=size, edges=edges).wall, 2300)
    in_turn = [phase for phase, _ in itertools.groupby(phases)]
    assert in_turn == ["wild", "thinning", "bloom", "wild"]
    opens = phases.index("bloom")
    ends = opens + phases.count("bloom")
    assert not day[opens - 1].any()
    assert ends - opens >= 300
    assert all(map(is_mirrored, day[opens:ends]))
    assert not is_mirrored(day[ends])
    (glider,) = census(day[ends] ^ evolve(day[ends - 1], edges=edges))
    assert glider.name == "glider"
    is_still = (day[2:] == day[:-2]).all(axis=(1, 2))
    assert max(len(list(ticks)) for still, ticks in itertools.groupby(is_still) if still) <= 10
    for expected, shown in interventions(day, edges=edges):
        assert_is_a_small_stamp_in_empty_space(expected, shown, edges == "wrap")


def test_a_large_board_is_thinned_a_window_at_a_time():
    rig = Rig(size="128x64", density=0, paused=True)
    rig.send(*(Stamp((y, x), CLASSICS["loaf"].cells) for y in (0, 30) for x in (1, 60)))
    rig.wall.gardener._plan_anew(cycle.Cycle("thinning", 10_000))
    day, phases = run(rig.send(Change({"paused": False})).wall, 700)
    assert "bloom" in phases
    for expected, shown in interventions(day):
        assert_is_a_small_stamp_in_empty_space(expected, shown, wraps=True)


@pytest.mark.parametrize("patience_ticks", [-1, 0.5, 3, 6])
def test_a_board_that_has_been_emptied_blooms_at_once(patience_ticks):
    wall = Rig(density=0, size="64x64").wall
    blank = Future(wall.world)
    blank.patience_ticks = patience_ticks  # as much as the ebb has left
    brief = wall.gardener._search._brief._replace(may_plant=True, ticks_ahead=100)
    search = Search(blank, brief, np.random.default_rng(1))
    list(search.work([Leg(0, 0, cycle.Cycle("thinning", 10_000))]))
    assert search.best.cycle.phase == "bloom"
    assert search.best.stamp


def test_no_two_blooms_open_alike():
    openings = set()
    for seed in range(6):
        wall = Rig(density=0, size="32x16", seed=seed).wall
        wall.gardener._plan_anew(cycle.Cycle("thinning", 10_000))
        day, phases = run(wall, 40)
        assert phases[-1] == "bloom"
        openings.add(day[-20:].sum(axis=(1, 2)).tobytes())
    assert len(openings) == 6


@pytest.mark.parametrize("wraps", [True, False])
@pytest.mark.parametrize("shape", [(8, 10), (9, 7)])
def test_life_keeps_each_symmetry(wraps, shape):
    for symmetry in symmetries(wraps):
        cells, places = (
            np.zeros(shape, bool),
            np.nonzero(np.random.default_rng(1).random(shape) < 0.15),
        )
        for image in symmetry.images(*places, shape):
            cells[image] = True
        later = evolve(cells, 2, edges="wrap" if wraps else "dead")
        assert all(later[image].all() for image in symmetry.images(*np.nonzero(later), shape))
        assert symmetry_of(cells, wraps).kind in (symmetry.kind, "both axes")


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_seeding_can_be_a_bloom(edges):
    day, phases = run(Rig(seeding="bloom", edges=edges).wall, 250)
    assert set(phases) == {"bloom"}
    assert all(map(is_mirrored, day))
    assert lively(day)[30:].mean() > 0.9


def test_a_touch_breaks_a_bloom_and_nothing_is_thinned_for_an_hour(monkeypatch):
    monkeypatch.setattr(cycle, "_CYCLE_TICKS", (400, 401))
    rig = Rig(seeding="bloom", size="32x16").wait(100).send(Stamp((3, 3), CLASSICS["block"].cells))
    assert not is_mirrored(rig.board.cells)
    _, phases = run(rig.wall, 1900)
    assert set(phases[:1500]) == {"wild"} != set(phases)


def test_undoing_the_touch_mends_the_bloom():
    rig = Rig(seeding="bloom").wait(20).send(Stamp((3, 3))).wait(5).send(Undo())
    assert rig.wall.snapshot().phase == "bloom"


def test_a_loaded_board_is_left_alone_while_it_is_lively():
    flock = np.tile(np.pad(CLASSICS["glider"].cells, (6, 7)), (2, 4))
    assert not interventions(boards(2000, Rig().send(Load(BareWorld(flock, "life", "wrap"))).wall))
    settles = CLASSICS["block"].bare_world((32, 64), "wrap")
    assert interventions(boards(60, Rig().send(Load(settles)).wall))


@pytest.mark.parametrize("flags", [{"blooms": False}, {"rule": "highlife"}, {"size": "15x40"}])
def test_some_walls_stay_wild(flags):
    assert set(run(Rig(**{"size": "32x16"} | flags).wall, 700)[1]) == {"wild"}


def test_blooms_can_be_turned_off_while_one_is_open():
    rig = Rig(seeding="bloom", size="32x16").wait(20).send(Change({"blooms": False}))
    day, phases = run(rig.wall, 700)
    assert set(phases) == {"wild"}
    assert not is_mirrored(day[-1])


@pytest.mark.parametrize("break_", ["a restart", "a show", "a seeding that is undone"])
def test_the_plan_and_the_cycle_go_on_after(break_):
    rig = Rig(remember=True, seeding="bloom", size="32x16")
    run(rig.wall, 60)
    rig.clock.seconds = rig.wall.next_wake() - 1
    plan, generation = rig.wall.world.plan, rig.board.generation
    stamps = {
        leg.start: set(leg.stamp) for leg in plan.legs if leg.stamp and leg.start > generation
    }
    assert stamps
    match break_:
        case "a restart":
            rig.stop()
            rig = Rig(remember=True, seeding="bloom", size="32x16")
        case "a show":
            rig.send(Show("block", CLASSICS["block"].bare_world((16, 32), "wrap"))).wait(9)
            rig.send(Return())
        case _:
            rig.send(Reseed()).wait(9).send(Undo())
    day, phases = run(rig.wall, max(stamps) - generation + 1)
    assert phases == [plan.leg_at(generation + tick).cycle.phase for tick in range(len(day))]
    for start, stamp in stamps.items():
        planted = day[start - generation] ^ evolve(day[start - generation - 1])
        assert set(map(tuple, np.argwhere(planted).tolist())) == stamp
