import errno
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.commands import Change, Turn
from pi_life.storage.format import State, StateError, decoded, encoded
from pi_life.system.files import claimed
from support import Rig

STATE = Path("state/state.json")


def wall(**flags):
    return Rig(remember=True, gardener=False, **flags)


def test_everything_comes_back_after_a_restart():
    chosen = {"palette": "lineage", "brightness": 40, "tick": 7.0}
    before = wall().wait(20).tap().send(Change(chosen)).wait(10).stop()
    after = wall()
    assert after.settings == before.settings
    assert after.board.generation == before.board.generation > 8
    assert np.array_equal(after.frame, before.frame)


def test_a_wall_that_was_off_stays_off():
    wall().send(Change({"on": False})).stop()
    assert not wall().frame.any()


def test_version_1_opens_whole():
    STATE.parent.mkdir()
    STATE.write_bytes(Path(__file__).with_name("state-v1.json").read_bytes())
    rig = wall(size="3x2")
    assert rig.board.cells.tolist() == [[1, 0, 1], [0, 1, 0]]
    assert [layer[1, 2] for layer in (rig.board.ages, rig.board.shades, rig.board.hues)] == [
        5,
        15,
        25,
    ]
    assert (rig.board.generation, rig["palette"], rig["tick"]) == (1234, "ember", 0.5)


def test_the_later_of_the_file_and_the_knob_wins(config):
    config("tick = 5")
    wall().send(Change({"tick": 1.0, "paused": True, "brightness": 50})).stop()
    assert wall().stop()["tick"] == 1
    config("tick = 9")
    rig = wall().wait(1).stop()
    assert (rig["tick"], rig["paused"], rig["brightness"]) == (9, False, 50)
    config("tick = 5")
    assert wall()["tick"] == 5


def test_the_later_wins_when_the_file_is_edited_while_it_runs(config):
    rig = wall().send(Change({"tick": 1.0})).wait(3)
    config("tick = 9\nbrightness = 9")
    rig.send(Change({"brightness": 50})).stop()
    assert (wall()["tick"], wall()["brightness"]) == (9, 50)


def test_a_flag_holds_for_that_run_only(cli):
    wall().send(Change({"tick": 1.0})).stop()
    assert wall(tick="3", palette="fate").wait(5).stop()["tick"] == 3
    assert (wall()["tick"], wall()["palette"]) == (1, "mist")
    assert "\ntick = 1.0\n" in cli("config")


def test_a_saved_palette_that_has_gone_is_passed_over(config):
    config('[palettes.sea]\ncolours = ["blue"]')
    wall().send(Change({"palette": "sea", "brightness": 7})).stop()
    config("")
    assert (wall()["palette"], wall()["brightness"]) == ("mist", 7)


def test_a_new_size_keeps_the_cells_that_fit():
    old, new = wall().stop().board.cells, wall(size="40x50").board.cells
    assert np.array_equal(new[:32], old[:, :40])
    assert not new[32:].any()


def test_a_smaller_run_loses_none_of_the_saved_cells():
    old = wall().stop().board.cells
    small = wall(size="8x8").wait(5).stop().board.cells
    again = wall().board.cells
    assert np.array_equal(again[:8, :8], small)
    assert np.array_equal(again[8:], old[8:])


@pytest.mark.parametrize("flags", [{"pattern": "glider"}, {"density": "0"}])
def test_a_flag_that_asks_for_another_board_leaves_the_saved_one_alone(flags):
    old = wall().wait(5).stop().board
    assert wall(**flags).wait(30).stop().board.population <= 5
    assert np.array_equal(wall().board.cells, old.cells)


def test_a_board_that_started_as_asked_goes_on(config):
    assert wall(density="0").wait(3).stop().board.generation == wall(density="0").board.generation
    config('pattern = "acorn"')
    assert wall().wait(5).stop().board.generation == wall().board.generation == 2
    config('pattern = "block"')
    assert wall().board.population == 4


def test_a_second_wall_saves_nothing(cli, standin):
    with claimed(STATE.parent):
        assert "will not be saved" in cli("run --display matrix --ticks 0")
    assert not STATE.exists()


def test_saves_come_soon_after_a_change_and_otherwise_seldom(monkeypatch):
    saves = []
    monkeypatch.setattr(os, "fsync", saves.append)
    rig = wall(on=False, tick=600).wait(3 * 3600)
    assert 8 <= len(saves) <= 150 / 8
    saves.clear()
    rig.send(Change({"on": True}), *[Turn(1)] * 20).wait(2)
    assert len(saves) == 1


def test_a_person_who_never_stops_is_still_saved_within_10_seconds():
    rig = wall()
    for _ in range(10):
        rig.tap().wait(1)
    assert STATE.exists()


@pytest.mark.parametrize(
    ("why", "spoil"),
    [
        ("damaged", lambda text: text[:100]),
        ("damaged", lambda text: ""),
        ("damaged", lambda text: text.replace('"width": 64', '"width": 63')),
        ("newer", lambda text: json.dumps({"version": 2, "anything": []})),
    ],
)
def test_a_file_that_cannot_be_used_is_set_aside(caplog, why, spoil):
    for number in (1, 2):
        wall().stop()
        STATE.write_text(spoilt := spoil(STATE.read_text()))
        assert wall().stop().board.population
        assert STATE.with_name(f"state.{why}-{number}.json").read_text() == spoilt
    assert f"The saved state is {why}" in caplog.text


@given(st.data())
def test_any_damage_is_noticed_or_harmless(data):
    board = Rig(size="9x7").board
    content = bytearray(encoded(State(board, {}, {})))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        assert np.array_equal(decoded(bytes(content))[0].cells, board.cells)
    except StateError as error:
        assert str(error) in ("damaged", "newer")


def test_a_full_disk_costs_one_line_and_spares_the_last_save(monkeypatch, caplog):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    wall().stop()
    saved = STATE.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert wall().tap().wait(5).tap().wait(5).stop().board.generation == 4
    assert caplog.text.count("No space left") == 1
    assert STATE.read_bytes() == saved
    assert os.listdir("state") == ["state.json"]


def test_a_draft_left_by_a_kill_is_swept_up():
    wall().stop()
    STATE.with_name(".state.json.0123abcd.draft").write_text("{")
    wall()
    assert os.listdir("state") == ["state.json"]


def test_a_recording_and_a_seeded_run_leave_the_state_alone(cli, standin):
    STATE.parent.mkdir()
    STATE.write_text("not ours")
    cli("record out.npy")
    cli("run --display matrix --seed 1 --ticks 2 --tick 0.001")
    assert os.listdir("state") == ["state.json"]
    assert STATE.read_text() == "not ours"
