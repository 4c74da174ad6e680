from dataclasses import replace

import numpy as np
import pytest

from pi_life import census, evolve
from pi_life.cli.record import generations
from pi_life.garden.suspects import LOOKS_BACK_TICKS, suspects
from pi_life.grid import HEADINGS, block_sums, placed, turned
from pi_life.life.timeline import Cause, Moment
from pi_life.life.world import BareWorld
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.guide import MOST_KINDS, Seen, noted
from pi_life.objects.sightings import SIGHTING_TICKS
from pi_life.patterns.classics import CLASSICS
from pi_life.remote.views import forecast_of, sightings_of
from pi_life.wall.commands import Change, Load, Reseed, Return, Show, Stamp, Step, Undo
from support import NOON, Rig

PULSAR = CLASSICS["pulsar"].cells
ROW_OF_TEN = np.ones((1, 10), bool)  # becomes a pentadecathlon
PRE_PULSAR = placed(np.array([[1] * 5 + [0] + [1] * 5], bool), (16, 32), (32, 64), True)


def guide(rig):
    return {entry["name"]: entry for entry in sightings_of(rig.wall.snapshot())["guide"]}


def forecast(rig):
    return forecast_of(rig.wall.snapshot())


RARE = [
    "lightweight spaceship",
    "middleweight spaceship",
    "heavyweight spaceship",
    "pulsar",
    "pentadecathlon",
    "tumbler",
    "figure eight",
    "xp4_37bkic",
]


@pytest.mark.parametrize("name", [*RARE, "xp5_3pmwmp3zx11", "blinker", "toad", "glider", "loaf"])
def test_the_quick_look_suspects_the_rare_in_every_phase_and_heading_and_nothing_common(name):
    cells = CLASSICS[name].cells if name in CLASSICS else cells_of_apgcode(name)
    for heading, phase in np.ndindex(HEADINGS, 5):
        board = placed(turned(cells, heading), (2, 30), (32, 64), True)
        past = {ago: evolve(board, 30 + phase - ago) for ago in LOOKS_BACK_TICKS}
        found = suspects({ago: one.view(np.uint8)[..., None] for ago, one in past.items()})
        assert np.any(found) == (name in RARE or name.startswith("xp5"))


def test_mirror_twins_are_one_sighting_and_what_follows_a_stamp_at_once_is_none():
    def told(*stamps):
        rig = Rig(density=0, gardener=False).send(*stamps).wait(80 * 2.4)
        return len(rig.wall.snapshot().diary)

    row = PRE_PULSAR[16:17, 27:38]
    assert told(Stamp((16, 15), row), Stamp((16, 48), row)) == 1
    assert told(Stamp((16, 15), row), Stamp((14, 45), row)) == 2
    assert told(Stamp((16, 32), ROW_OF_TEN)) == 0


def test_twins_are_one_sighting_also_when_the_census_has_fallen_behind():
    row = PRE_PULSAR[16:17, 27:38]
    rig = Rig(density=0, gardener=False).send(Stamp((16, 15), row), Stamp((16, 48), row))
    wall, watcher = rig.wall, rig.wall.watcher
    for _ in range(100):  # longer than it can look back
        wall.apply(Step(), rig.now)
    while len(watcher.notable) < 2:
        followed = len(watcher.notable)
        while watcher.has_work and len(watcher.notable) == followed:
            watcher.think()
        wall.apply(Step(), rig.now)
    assert len(wall.snapshot().diary) == 1


def test_forecasts_come_true():
    wall, forecasts, boards = Rig(seeding="bloom").wall, {}, []
    for _ in generations(wall, 20_000, 0):
        if len(wall.snapshot().diary) >= 3:
            break
        boards.append(wall.world.board.cells)
        if coming := forecast_of(wall.snapshot()):
            assert coming["generation"] > wall.world.board.generation
            forecasts[coming["generation"], coming["x"], coming["y"]] = coming["apgcode"]
    due = {key: code for key, code in forecasts.items() if key[0] + SIGHTING_TICKS < len(boards)}
    assert due
    for (generation, x, y), apgcode in due.items():
        assert (apgcode, x, y) in [(f.apgcode, f.left, f.top) for f in census(boards[generation])]
        for later in range(generation, generation + SIGHTING_TICKS + 1):
            assert apgcode in [found.apgcode for found in census(boards[later])]
    assert len(wall.snapshot().diary) >= len(due)


def test_a_forecast_needs_no_gardener_and_is_withdrawn_when_someone_intervenes():
    rig = Rig(density=0, gardener=False).send(Load(BareWorld(PRE_PULSAR, "life", "wrap"))).wait(1)
    coming = forecast(rig)
    assert (coming["name"], coming["seconds"]) == (
        "pulsar",
        pytest.approx(coming["generation"] * 2.4),
    )
    rig.wall.apply(Stamp((16, 34), CLASSICS["block"].cells), rig.now)
    assert forecast(rig) is None


def test_each_object_is_counted_once_also_across_a_restart(cli):
    assert "Nothing has been seen" in cli("sightings")
    rig = Rig(remember=True).send(Change({"gardener": False}))
    rig.send(Load(BareWorld(np.zeros((32, 64), bool), "life", "wrap")))
    rig.send(Stamp((16, 10), PULSAR), Stamp((16, 44), ROW_OF_TEN)).wait(300).stop()
    seen = guide(Rig(remember=True).wait(100))
    assert (seen["pulsar"]["count"], seen["pulsar"]["stamped_count"]) == (0, 1)
    assert (seen["pentadecathlon"]["count"], seen["pentadecathlon"]["stamped_count"]) == (0, 1)
    printed = cli("sightings")
    assert "pulsar (xp3_" in printed
    assert "stamped by a person" in printed


def test_a_moving_glider_is_one_glider_and_the_guide_outlives_the_board():
    rig = Rig(density=0, gardener=False).send(Stamp((3, 3), CLASSICS["glider"].cells)).wait(900)
    entry = guide(rig.send(Reseed()).wait(100))["glider"]
    assert entry["stamped_count"] == 1
    assert entry["first"] < entry["last"]


@pytest.mark.parametrize("way", ["stamp", "load"])
def test_a_rare_object_that_a_person_puts_there_is_no_sighting(way):
    cells = placed(PULSAR, (16, 32), (32, 64), True)
    command = Stamp((16, 32), PULSAR) if way == "stamp" else Load(BareWorld(cells, "life", "wrap"))
    rig = Rig(density=0, gardener=False).send(command).wait(3 * SIGHTING_TICKS * 2.4)
    assert guide(rig)["pulsar"]["stamped"]
    assert rig.wall.snapshot().diary == ()


def test_a_shape_that_soon_goes_again_in_a_churning_soup_is_not_in_the_guide():
    wall, boards, entered = Rig(gardener=False).wall, [], 0
    for _ in generations(wall, 300, 0):
        boards.append(wall.world.board.cells)
        before = wall.snapshot().guide
        wall.finish_background_work()
        after = wall.snapshot().guide
        if len(boards) > 8 and after != before:
            lasting = {f.apgcode for f in census(boards[-9])}
            counted = {apgcode for apgcode in after if after[apgcode] != before.get(apgcode)}
            assert counted <= lasting
            entered += len(counted)
    assert entered > 10


def test_a_stamp_does_not_make_the_other_objects_count_again():
    rig = Rig(density=0, gardener=False).send(Stamp((5, 5), CLASSICS["loaf"].cells)).wait(60)
    rig.send(Stamp((20, 40), CLASSICS["block"].cells)).wait(100)
    counts = {name: entry["count"] + entry["stamped_count"] for name, entry in guide(rig).items()}
    assert counts == {"loaf": 1, "block": 1}


def test_an_object_is_followed_across_the_wrap_until_something_touches_it():
    rig = Rig(density=0, gardener=False).send(Stamp((28, 60), CLASSICS["glider"].cells))
    for _ in range(12):
        (now,) = sightings_of(rig.wait(10 * 2.4).wall.snapshot())["now"]
        (found,) = census(rig.board.cells)
        assert (now["x"], now["y"]) == (found.left, found.top)
    row, column = np.argwhere(rig.board.cells)[0].tolist()
    rig.send(Stamp((row - 1, column), np.ones((1, 1), bool)))
    assert sightings_of(rig.wall.snapshot())["now"] == []


def test_a_sighting_is_told_of_once_it_has_lasted_long_enough_whenever_it_arose():
    for delay in range(1, 13):
        wall = Rig(density=0, gardener=False, paused=True).send(*[Step()] * delay).wall
        wall.apply(Stamp((16, 32), PRE_PULSAR[16:17, 27:38]), 1)
        arose = None
        for tick in range(3 * SIGHTING_TICKS):
            wall.finish_background_work()
            cells = wall.world.board.cells
            if arose is None and np.array_equal(cells, evolve(cells, 3)):
                arose = tick
            if wall.snapshot().diary:
                break
            wall.apply(Step(), 1)
        assert tick == arose + SIGHTING_TICKS


@pytest.mark.parametrize("break_", ["a show", "an undone stamp", "an undone seeding", "a restart"])
@pytest.mark.parametrize("ticks", [22, 34, 50, 70, 130])
def test_a_break_costs_a_sighting_neither_its_entry_nor_its_length(break_, ticks):
    def start():
        return Rig(remember=True, density=0, gardener=False, paused=True)

    row = PRE_PULSAR[16:17, 27:38]
    rig = start().send(Stamp((16, 15), row), Stamp((16, 48), row), *[Step()] * ticks).wait(11)
    match break_:
        case "a show":
            rig.send(Show("block", CLASSICS["block"].bare_world((32, 64), "wrap")), Return())
        case "an undone stamp":
            rig.send(Stamp((1, 1), CLASSICS["block"].cells), *[Step()] * 20, Undo())
        case "an undone seeding":
            rig.send(Reseed(), Undo())
        case "a restart":
            rig.stop()
            rig = start()
    (entry,) = rig.send(*[Step()] * (170 - ticks)).wall.snapshot().diary
    assert entry.generation + entry.ticks == 171
    assert entry.generation < 34
    assert (guide(rig)["pulsar"]["count"], guide(rig)["pulsar"]["stamped_count"]) == (1, 0)
    arisen = evolve(entry.prelude.world().cells, entry.generation - entry.prelude.generation)
    assert [found.name for found in census(arisen)] == ["pulsar", "pulsar"]


def test_a_forecast_object_is_followed_from_the_tick_at_which_it_arises():
    rig = Rig(density=0, gardener=False).send(Stamp((16, 32), PRE_PULSAR[16:17, 27:38])).wait(1)
    arises = rig.wall.snapshot().forecast.first
    assert not rig.send(*[Step()] * (arises - 1)).wall.snapshot().here
    assert rig.send(Step()).wall.snapshot().here


def test_what_the_gardener_plants_is_no_sighting():
    rig = Rig(density=0, gardener=False).wait(30)
    rig.wall._timeline.plant(placed(PULSAR, (16, 32), (32, 64), True), Moment(rig.now, NOON))
    assert (rig.wait(200).wall.snapshot().diary, guide(rig)) == ((), {})


def test_an_object_that_is_brushed_and_goes_on_is_one_sighting():
    rig = Rig(density=0, gardener=False).send(Stamp((16, 32), PRE_PULSAR[16:17, 27:38]))
    timeline = rig.wait(61 * 2.4 + 1).wall._timeline
    world = timeline.world.stepped(np.random.default_rng(1))
    cells = world.board.cells
    beside = np.argwhere(block_sums(cells, wrap=True) & ~cells)
    touched = (cells | placed(np.ones((1, 1), bool), tuple(at), (32, 64), True) for at in beside)
    brushed = next(one for one in touched if np.array_equal(evolve(one, 3), evolve(cells, 3)))
    board = replace(world.board, cells=brushed)  # as if by a passing spark
    timeline.replace(replace(world, board=board), Cause.STEP, Moment(rig.now, NOON))
    assert not rig.wall.snapshot().notable
    assert rig.wait(200).wall.snapshot().notable
    assert (len(rig.wall.snapshot().diary), guide(rig)["pulsar"]["count"]) == (1, 1)
    assert len(rig.wall.watcher._follower.sightings()) == 1


def test_a_pattern_on_show_is_no_sighting():
    rig = Rig(density=0, gardener=False)
    rig.send(Show("pulsar", CLASSICS["pulsar"].bare_world((32, 64), "wrap"))).wait(100)
    (now,) = sightings_of(rig.wall.snapshot())["now"]
    assert (now["name"], now["period"]) == ("pulsar", 3)
    assert guide(rig.send(Return()).wait(1)) == {}


def test_the_guide_is_bounded_and_keeps_the_named():
    entries = noted({}, [Seen("xs4_33", True, False)], NOON)
    for n in range(2 * MOST_KINDS):
        entries = noted(entries, [Seen(f"xs{n}_0", True, False)], NOON + n)
    assert len(entries) == MOST_KINDS
    assert cells_of_apgcode(min(entries, key=lambda code: entries[code].last)).sum() == 4
