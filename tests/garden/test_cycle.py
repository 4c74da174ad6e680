import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

from pi_life import census, evolve
from pi_life.controls.intents import Turn
from pi_life.engine.rule import parse_rule
from pi_life.engine.stack import Stack
from pi_life.garden import aims, cycle, gardener
from pi_life.life.symmetry import Symmetry, symmetries, symmetry_of
from pi_life.life.world import BareWorld
from pi_life.patterns.classics import CLASSICS
from pi_life.remote.views import state_of
from pi_life.wall.commands import Change, Load, Reseed, Resize, Return, Show, Stamp, Undo
from support import NOON, Rig, assert_is_a_small_stamp_in_empty_space, boards, interventions, lively


@pytest.fixture(autouse=True)
def short_days(monkeypatch):
    monkeypatch.setattr(cycle, "WILD_TICKS", (100, 200))
    monkeypatch.setattr(cycle, "BLOOM_TICKS", (300, 400))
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


def run_until(wall, phase, most_ticks=5000):
    days = [run(wall, 1)]
    while days[-1][1] != [phase]:
        days.append(run(wall, 1))
        assert len(days) < most_ticks
    return np.concatenate([day for day, _ in days])


def is_mirrored(cells):
    return any(np.array_equal(cells, np.roll(cells[:, ::-1], shift, 1)) for shift in (0, 1))


def begin(rig, phase, ticks=400, last_kind="both axes"):
    """Puts the wall in that phase, for so many ticks at most."""
    ends_at = rig.board.generation + ticks
    rig.wall.gardener._plan_anew(cycle.Cycle(phase, ends_at, ends_at, Symmetry(last_kind)))
    return rig.wall


@pytest.mark.parametrize(
    ("size", "edges"), [("48x32", "wrap"), ("32x16", "dead"), ("33x17", "wrap"), ("33x33", "wrap")]
)
def test_the_wall_thins_out_blooms_and_is_broken_by_a_glider(size, edges):
    wall = Rig(size=size, edges=edges).wall
    before = np.concatenate([run_until(wall, "thinning"), run_until(wall, "bloom")])
    *bloom, broken = before[-1], *run_until(wall, "wild")
    assert not evolve(before[-2], edges=edges).any()
    assert len(bloom) >= 300
    assert all(map(is_mirrored, bloom))
    assert not is_mirrored(broken)
    (glider,) = census(broken ^ evolve(bloom[-1], edges=edges))
    assert glider.name == "glider"
    day = np.concatenate([before[:-1], bloom])
    is_still = (day[2:] == day[:-2]).all(axis=(1, 2))
    assert all(len(list(ticks)) <= 20 for still, ticks in itertools.groupby(is_still) if still)
    for expected, shown in interventions(day, edges=edges):
        assert_is_a_small_stamp_in_empty_space(expected, shown, edges == "wrap")


def test_a_large_board_is_thinned_too_and_has_longer_blooms():
    rig = Rig(size="128x64", density=0, paused=True)
    rig.send(*(Stamp((y, x), CLASSICS["loaf"].cells) for y in (0, 30) for x in (1, 60)))
    day = run_until(begin(rig.send(Change({"paused": False})), "thinning", 800), "bloom")
    assert rig.wall.world.cycle.blooms_until - rig.board.generation >= 2 * 300 - 1
    for expected, shown in interventions(day):
        assert_is_a_small_stamp_in_empty_space(expected, shown, wraps=True)


def test_a_thinning_that_gets_nowhere_is_given_up(monkeypatch):
    monkeypatch.setattr(aims, "_thinning_score", lambda cells, _quiet: np.asarray(cells * 1.0))
    wall = Rig(size="48x32").wall
    run_until(wall, "thinning")
    day = run_until(wall, "wild", most_ticks=1400)  # the last leg may run on past the limit
    assert len(day) >= 400
    assert wall.snapshot().history.earlier == ()


@pytest.mark.parametrize("size", ["32x16", "40x40"])
def test_a_bloom_opens_at_once_in_the_middle_half_and_no_two_are_alike(size):
    openings = set()
    for seed in range(6):
        wall = begin(Rig(density=0, size=size, seed=seed), "thinning")
        opening = run_until(wall, "bloom", most_ticks=100)[-1]
        assert is_in_the_middle_half(opening)
        openings.add(run(wall, 20)[0].tobytes())
    assert len(openings) == 6


def test_a_bloom_may_open_with_a_stamp_that_grows_fast():
    """About half do. Stamps that fizzle out are so few that blooms begun with them are alike."""
    changing_cells = []
    for seed in range(14):
        wall = begin(
            Rig(density=0, size="64x64", seed=seed), "thinning", last_kind="left and right"
        )
        opening = run_until(wall, "bloom", most_ticks=100)[-1]
        changing_cells.append((evolve(opening, 30) ^ evolve(opening, 28)).sum())
    assert max(changing_cells) > 180


def is_in_the_middle_half(cells):
    height, width = cells.shape
    middle = cells[height // 4 : height - height // 4, width // 4 : width - width // 4]
    return middle.sum() == cells.sum() > 0


def test_the_blooms_of_a_square_wall_come_in_turn_and_none_is_a_half_turn():
    wall, kinds = Rig(size="32x32").wall, []
    for _ in range(4):
        cells = run_until(wall, "bloom")[-1]
        kinds.append(wall.world.cycle.symmetry.kind)
        assert is_mirrored(cells)
        assert kinds[-1] != "eightfold" or np.array_equal(cells, cells.T)
        run_until(wall, "wild")
    assert kinds == ["eightfold", "both axes", "left and right", "eightfold"]


def test_a_bloom_with_no_clearing_for_its_glider_goes_on():
    rig = Rig(density=0, size="32x16", paused=True)
    rig.send(Stamp((8, 16), np.tile(np.pad(CLASSICS["block"].cells, 1), (4, 8))))
    day, phases = run(begin(rig.send(Change({"paused": False})), "bloom", ticks=5), 35)
    assert all(map(is_mirrored, day))
    assert set(phases) == {"bloom"}


def test_a_half_turn_that_version_3_saved_runs_to_its_end():
    shutil.copytree(Path(__file__).parents[1] / "storage/state-v3", ".", dirs_exist_ok=True)
    wall = Rig(remember=True).wall
    assert wall.world.cycle.mirror.kind == "half turn"
    day, phases = run(wall, 200)
    assert set(phases) == {"bloom"}
    assert all(map(wall.world.cycle.mirror.holds_for, day))


@pytest.mark.parametrize("wraps", [True, False])
@pytest.mark.parametrize("shape", [(8, 10), (9, 7), (9, 9), (8, 8)])
def test_life_keeps_each_symmetry(wraps, shape):
    for symmetry in symmetries(shape, wraps):
        cells = symmetry.mirrored(np.random.default_rng(1).random(shape) < 0.1)
        assert symmetry.holds_for(evolve(cells, 2, edges="wrap" if wraps else "dead"))
        assert symmetry_of(cells, wraps).holds_for(cells)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("shape", [(8, 10), (9, 7), (9, 9), (8, 8)])
def test_a_folded_board_evolves_as_the_whole_one_does(edges, shape):
    for symmetry in symmetries(shape, edges == "wrap"):
        cells = symmetry.mirrored(np.random.default_rng(1).random(shape) < 0.15)
        rows, columns = symmetry.folds(shape)
        stack = Stack(8, rows, columns, parse_rule("life"), edges)
        (part,) = stack.evolve(cells[np.newaxis, : rows.size, : columns.size], 3)
        assert np.array_equal(part[rows.sources][:, columns.sources], evolve(cells, 3, edges=edges))


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("way", ["the seeding", "the command", "with blooms off"])
def test_a_new_board_can_be_a_bloom(edges, way):
    rig = Rig(seeding="bloom" if way == "the seeding" else "uniform", edges=edges)
    if way != "the seeding":
        rig.send(Change({"blooms": way == "the command"}), Reseed(in_bloom=True))
    day, phases = run(rig.wall, 200)
    assert set(phases) == {"bloom"}
    assert is_in_the_middle_half(day[0])
    assert all(map(is_mirrored, day))
    assert lively(day).mean() > 0.8


@pytest.mark.parametrize("tended", [True, False])
def test_a_touch_in_a_bloom_is_mirrored_and_the_bloom_goes_on(tended):
    rig = Rig(seeding="bloom", size="48x48", stamp="glider").send(Change({"gardener": tended}))
    before = rig.board.population
    assert rig.send(Stamp((3, 9))).board.population == before + 8 * 5
    day, phases = run(rig.tap().wall, 100)
    assert set(phases) == {"bloom"}
    assert all(is_mirrored(cells) and np.array_equal(cells, cells.T) for cells in day)


def test_a_pattern_ends_a_bloom_and_nothing_is_thinned_for_an_hour_whatever_the_speed(monkeypatch):
    monkeypatch.setattr(cycle, "CALM_TICKS", 500)
    rig = Rig(seeding="bloom", size="32x16").send(Turn(30), Stamp((3, 3), CLASSICS["block"].cells))
    assert not is_mirrored(rig.board.cells)
    assert 500 <= len(run_until(rig.send(Turn(-22)).wall, "thinning")) <= 700


def test_a_calm_of_days_that_version_3_saved_is_cut_short():
    run_until(begin(Rig(size="32x16"), "wild", ticks=216_000), "thinning", most_ticks=100)


def test_undoing_the_pattern_mends_the_bloom():
    rig = (
        Rig(seeding="bloom")
        .wait(20)
        .send(Stamp((3, 3), CLASSICS["block"].cells))
        .wait(5)
        .send(Undo())
    )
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
    day, phases = run(rig.wall, 1900)
    assert set(phases) == {"wild"}
    assert not all(map(is_mirrored, day))


@pytest.mark.parametrize("break_", ["a restart", "a show", "a seeding that is undone"])
def test_the_plan_and_the_cycle_go_on_after(break_):
    rig = Rig(remember=True, seeding="bloom", size="32x16")
    while not any(
        leg.stamp and leg.start > rig.board.generation for leg in rig.wall.world.plan.legs
    ):
        run(rig.wall, 1)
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


@pytest.mark.parametrize("change", [Change({"edges": "dead"}), Resize((32, 32))])
def test_a_board_that_happens_to_be_symmetric_does_not_become_a_bloom(change):
    rig = Rig(size="32x16", density=0, gardener=False, stamp="block", paused=True)
    rig.send(Stamp((8, 16)), change, Stamp((3, 3)))
    assert (rig.wall.snapshot().phase, rig.board.population) == ("wild", 8)
