import numpy as np
import pytest

from pi_life import evolve
from pi_life.commands import Change, Load, Reseed, Restore, Return, Show, Stamp, Step, Undo
from pi_life.patterns.classics import CLASSICS, KINDS
from support import Rig

SHAPE = (32, 64)
GUN = Show("gun", CLASSICS["gosper-glider-gun"].layout(SHAPE, "wrap"))
REPLACEMENTS = [Reseed(), Load(GUN.layout), Change({"rule": "maze"}), Change({"edges": "dead"})]


def world(rig):
    board = rig.board
    return rig["rule"], rig["edges"], board.generation, [a.tobytes() for a in board.layers]


def earlier(rig):
    return rig.wall.snapshot().history.boards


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
    stamped = rig.board
    assert world(rig.send(Undo())) == second
    assert world(rig.send(Undo())) == first == world(rig.send(Undo()))
    assert stamped in [board.world.board for board in earlier(rig)]


def test_the_last_ten_and_the_longest_lived_are_kept():
    rig = Rig(size="12x12", gardener=False).wait(100)
    boards = []
    for _ in range(30):
        boards.append(rig.board)
        rig.send(Reseed()).wait(3)
    assert [board.world.board for board in earlier(rig)] == [*boards[:-11:-1], boards[0]]


def test_trying_out_rules_crowds_out_no_board():
    rig = Rig(size="12x12", gardener=False).wait(100).send(Reseed()).wait(10)
    board = rig.board
    rig.send(Reseed())
    for rule in ["maze", "life"] * 12:
        rig.send(Change({"rule": rule})).wait(3)
    assert board in [board.world.board for board in earlier(rig)]


@pytest.mark.parametrize(
    "heir", [Change({"rule": "maze"}), Load(GUN.layout._replace(generation=10**6))]
)
def test_a_generation_that_is_handed_on_does_not_make_the_longest_lived(heir):
    rig = Rig(remember=True, gardener=False).wait(100)
    before = rig.board.cells.tobytes()
    rig.send(heir).wait(3).stop()
    rig = Rig(remember=True, gardener=False)
    for rule in ["seeds", "life"] * 6:
        rig.send(Reseed()).wait(3).send(Change({"rule": rule})).wait(3)
    assert before in [board.world.board.cells.tobytes() for board in earlier(rig)]


def test_the_gardeners_seedings_are_kept_and_crowd_out_no_one():
    rig = Rig(size="9x9", gardener=False).wait(3)
    before = world(rig)
    rig.send(Change({"rule": "B/S012345678", "gardener": True, "tick": 0.01})).wait(15)
    assert sum(board.cause == "gardener" for board in earlier(rig)) >= 10
    assert world(rig.send(Change({"paused": True}), Undo())) == before


def test_a_restored_board_brings_its_own_pace():
    rig = Rig(tick=5).send(Reseed(), Change({"tick": 1.0, "brightness": 9}))
    rig.send(Restore(earlier(rig)[0]))
    assert (rig["tick"], rig["brightness"]) == (5, 9)


@pytest.mark.parametrize("restarts", [False, True])
def test_undoing_a_restore_takes_its_pace_back_too(restarts):
    rig = Rig(remember=True).send(Change({"tick": 5, "paused": True}), Reseed())
    rig.send(Change({"tick": 1.0, "paused": False}), Restore(earlier(rig)[0]))
    if restarts:
        rig.stop()
        rig = Rig(remember=True)
    rig.send(Undo()).stop()
    rig = Rig(remember=True)
    assert (rig["tick"], rig["paused"]) == (1, False)
    assert [undo.cause for undo in rig.wall.snapshot().history.undos] == ["reseed"]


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
def test_guns_keep_firing_and_ships_keep_flying(name, size):
    rig = Rig(pattern=name, size=size)
    first = rig.board.cells
    later = evolve(first, 4200, edges=rig["edges"])  # a whole number of every period
    assert later[first].all() if KINDS[name] == "gun" else later.sum() == first.sum()
    assert Rig(pattern=name, edges="wrap")["edges"] == "wrap"


def test_a_step_is_one_generation():
    rig = Rig()
    expected = evolve(rig.board.cells, 2)
    assert np.array_equal(rig.send(Step(), Step()).wait(20).board.cells, expected)
