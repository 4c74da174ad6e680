import numpy as np
import pytest

from pi_life import evolve
from pi_life.patterns.classics import CLASSICS, KINDS
from pi_life.wall import history
from pi_life.wall.commands import (
    Change,
    Load,
    Reseed,
    Resize,
    Restore,
    Return,
    Show,
    Stamp,
    Step,
    Undo,
)
from support import DAY, NOON, Rig, seen_layers

SHAPE = (32, 64)
GUN = Show("gun", CLASSICS["gosper-glider-gun"].bare_world(SHAPE, "wrap"))
REPLACEMENTS = [Reseed(), Load(GUN.world), Change({"rule": "maze"}), Change({"edges": "dead"})]


def world(rig):
    board = rig.board
    return rig["rule"], rig["edges"], board.generation, seen_layers(board)


def earlier(rig):
    return rig.wall.snapshot().history.earlier


@pytest.mark.parametrize("command", REPLACEMENTS, ids=lambda command: type(command).__name__)
@pytest.mark.parametrize("then", ["nothing", "a restart", "a power cut"])
def test_a_replaced_board_is_undone(command, then):
    rig = Rig(remember=True).wait(20)
    before = world(rig)
    rig.send(command).wait(10)
    if then == "a restart":
        rig.stop()
    if then != "nothing":
        rig = Rig(remember=True)
    assert world(rig.send(Undo())) == before
    rig.stop()
    assert world(Rig(remember=True)) == before


def test_a_burst_of_stamps_is_one_change_and_undo_goes_further_back():
    rig = Rig(paused=True)
    first = world(rig)
    second = world(rig.send(Stamp()).wait(11))
    for _ in range(5):
        rig.send(Stamp()).wait(9)
    assert world(rig.send(Undo())) == second
    assert world(rig.send(Undo())) == first == world(rig.send(Undo()))
    assert not earlier(rig)


def undo_offered(rig):
    undo = rig.wall.snapshot().undo
    return undo and undo.cause


def test_undo_is_offered_for_two_minutes_after_a_stamp_and_a_day_after_anything_else():
    rig = Rig(remember=True, paused=True).send(Reseed())
    for _ in range(15):
        rig.send(Stamp()).wait(11)
    assert undo_offered(rig.wait(108)) == "stamp"
    assert undo_offered(rig.wait(2).stop()) == "reseed"
    assert undo_offered(Rig(remember=True, date=NOON + DAY - 1)) == "reseed"
    rig = Rig(remember=True, date=NOON + DAY + 1)
    assert world(rig) == world(rig.send(Undo()))


def test_undo_is_not_offered_on_another_board():
    Rig(remember=True).send(Reseed()).stop()
    assert not undo_offered(Rig(remember=True, pattern="acorn").stop())
    assert undo_offered(Rig(remember=True)) == "reseed"


def test_past_the_limit_the_board_that_hung_least_goes_and_the_latest_stay(monkeypatch):
    monkeypatch.setattr(history, "MOST_BOARDS", 25)
    rig, ids = Rig(size="12x12", paused=True), []
    for seconds in [9, 2, 7, 3, 8, 6, *[1] * 30]:
        ids.append(rig.wait(seconds).wall.snapshot().history.hanging.id)
        rig.send(Reseed())
    assert [board.id for board in earlier(rig)] == [*ids[:-21:-1], ids[5], ids[4], ids[2], ids[0]]
    assert earlier(rig)[-1].hung_seconds == pytest.approx(9)


def test_past_the_limit_of_bytes_too(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 1)
    rig = Rig(size="12x12", paused=True).send(*[Reseed()] * 30)
    assert len(earlier(rig)) == history.LATEST_KEPT


def test_the_time_that_a_board_has_hung_adds_up_through_restores_restarts_and_clock_jumps():
    rig = Rig(remember=True, paused=True).wait(100).send(Reseed()).wait(50)
    rig.send(Restore(earlier(rig)[0].id)).wait(20).stop()
    rig = Rig(remember=True, paused=True, date=0).wait(3)
    rig.clock.date_at_start = NOON
    rig.wait(2).send(Reseed())
    assert [round(board.hung_seconds) for board in earlier(rig)] == [125, 50]


def test_restore_and_undo_make_no_copy():
    rig = Rig(paused=True).send(Reseed(), Reseed())
    for _ in range(15):
        rig.send(Restore(earlier(rig)[-1].id), Undo(), Restore(earlier(rig)[-1].id)).wait(3)
    assert len(earlier(rig)) == 2


def test_a_board_of_another_size_is_restored_as_a_copy_and_stays_whole():
    rig = Rig(paused=True)
    cells = rig.board.cells
    rig.send(Resize((9, 9)), Reseed())
    rig.send(Restore(earlier(rig)[-1].id))
    assert np.array_equal(rig.board.cells, cells[:9, :9])
    assert np.array_equal(rig.send(Resize(SHAPE)).board.cells, cells)


@pytest.mark.parametrize("shape", [(9, 9), (9, 64), (32, 9), (9, 99)])
def test_a_shrink_keeps_the_whole_board_in_the_list(shape):
    rig = Rig(paused=True)
    before = seen_layers(rig.board)
    (kept,) = earlier(rig.send(Resize(shape)))
    assert rig.board.shape == shape
    assert seen_layers(kept.world.unpacked().board) == before


@pytest.mark.parametrize("fit", [True, False])
def test_new_room_is_seeded_only_where_the_board_is_to_fill_a_window(fit):
    rig = Rig(paused=True, fit=fit)
    before, after = rig.board.cells, rig.send(Resize((64, 64))).board.cells
    assert np.array_equal(after[:32], before)
    assert after[32:].any() == fit


def test_another_spelling_of_the_rule_is_no_change():
    rig = Rig().send(Change({"rule": "Life", "edges": "wrap"}))
    assert (earlier(rig), rig.wall.snapshot().changes) == ((), 0)


def test_the_gardeners_seedings_do_not_stand_in_the_way_of_an_undo():
    rig = Rig(size="9x9", gardener=False).wait(3)
    before = world(rig)
    rig.send(Change({"rule": "B/S012345678", "gardener": True, "tick": 0.01})).wait(5)
    assert sum(board.cause == "gardener" for board in earlier(rig)) >= 3
    assert world(rig.send(Change({"paused": True}), Undo())) == before


@pytest.mark.parametrize("left", [{"paused": True}, {"tick": 0.02}])
def test_no_restore_or_undo_changes_the_speed(left):
    rig = Rig().send(Change(left), Reseed(), Change({"tick": 5.0, "paused": False}))
    rig.send(Restore(earlier(rig)[0].id))
    assert (rig["tick"], rig["paused"]) == (5, False)
    rig.send(Change({"tick": 7.0}), Undo())
    assert (rig["tick"], rig["paused"]) == (7, False)


@pytest.mark.parametrize("running", [True, False])
def test_the_command_lists_and_restores(cli, running):
    assert "no earlier boards" in cli("boards")
    rig = Rig(remember=True).wait(10)
    before = world(rig)
    rig.send(Reseed(), Change({"paused": True})).wait(2)
    if not running:
        rig.stop()
    row = cli("boards").splitlines()[1].split()
    assert (row[3], row[-1]) == ("4", "seeding")
    cli(f"boards --restore {row[0]}")
    assert world((rig if running else Rig(remember=True)).wait(2)) == before
    assert "no earlier board 'x'" in cli("boards --restore x", status=2)


@pytest.mark.parametrize("way_back", ["return", "undo", "half an hour", "a restart"])
def test_after_a_show_the_wall_is_as_it_was_left(way_back):
    rig = Rig(remember=True).wait(20).send(Change({"paused": True}))
    before, settings = world(rig), rig.settings
    rig.send(GUN, Change({"paused": False, "tick": 60.0, "rule": "maze"}), Stamp(), GUN).wait(130)
    assert (rig.wall.snapshot().showing, rig.board.generation) == ("gun", 2)
    match way_back:
        case "return" | "undo":
            rig.send(Return() if way_back == "return" else Undo())
        case "half an hour":
            assert rig.wait(1000).click().wait(1790).wall.snapshot().showing
            rig.wait(11)
        case "a restart":
            rig.stop()
            rig = Rig(remember=True)
    assert (world(rig), rig.settings, earlier(rig)) == (before, settings, ())


@pytest.mark.parametrize("size", ["64x32", "64x64", "32x64", "128x64"])
@pytest.mark.parametrize("name", [n for n in KINDS if KINDS[n] in ("gun", "spaceship")])
def test_guns_keep_firing_and_ships_keep_flying(name, size, no_background_work):
    rig = Rig(pattern=name, size=size)
    first = rig.board.cells
    later = evolve(first, 4200, edges=rig["edges"])  # a whole number of every period
    assert later[first].all() if KINDS[name] == "gun" else later.sum() == first.sum()
    assert Rig(pattern=name, edges="wrap")["edges"] == "wrap"


def test_a_step_is_one_generation():
    rig = Rig()
    expected = evolve(rig.board.cells, 2)
    assert np.array_equal(rig.send(Step(), Step()).wait(20).board.cells, expected)
