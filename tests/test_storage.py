import errno
import hashlib
import io
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.commands import Change, Reseed, Turn
from pi_life.storage.folder import LATEST_OTHERS
from pi_life.storage.format import State, StateError, decoded, encoded
from support import Rig

STATE = Path("state/state.json")


def wall(**flags):
    return Rig(remember=True, **flags)


def facts(rig):
    return rig.settings, rig.board.generation, [layer.tobytes() for layer in rig.board.layers]


@pytest.fixture
def months_old():
    chosen = {"tick": 3.0, "brightness": 40, "palette": "ember", "gardener": False}
    return facts(wall().send(Change(chosen)).wait(100).stop())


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


@pytest.mark.parametrize("first_run", [{}, {"rule": "maze"}, {"size": "4x4"}, {"pattern": "block"}])
def test_version_1_keeps_its_colours_and_choices_whatever_runs_first(config, first_run):
    config('size = "16x12"')
    STATE.parent.mkdir()
    STATE.write_bytes(Path(__file__).with_name("state-v1-chosen.json").read_bytes())
    wall(**first_run).wait(20).stop()
    rig = wall().wait(5).stop()
    assert (
        hashlib.sha256(rig.frame.tobytes()).hexdigest().startswith("1facb4cdac7a7f78")
    )  # as 0.1.0 drew it
    assert (rig.board.generation, rig.board.population) == (5, 44)
    assert [rig[key] for key in ("rule", "edges", "tick", "night")] == [
        "highlife",
        "dead",
        7,
        "sun",
    ]
    assert json.loads(STATE.read_text())["version"] == 2


def test_a_time_that_version_1_chose_over_the_config_still_stands(config):
    config("night_start = 21:30:00")
    state = json.loads(Path(__file__).with_name("state-v1.json").read_text())
    state["choices"]["night_start"] = {"value": "9:15", "over": "21:30:00"}
    STATE.parent.mkdir()
    STATE.write_text(json.dumps(state))
    assert wall()["night_start"] == "09:15"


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


@pytest.mark.parametrize(
    "flags",
    [
        {"rule": "maze", "tick": 0.1},
        {"edges": "dead"},
        {"tick": 0.1},
        {"palette": "fate"},
        {"size": "8x8"},
        {"fit": True},
        {"seeding": "uniform"},
        {"density": 0},
    ],
    ids=str,
)
def test_a_run_with_flags_has_a_board_of_its_own(months_old, flags):
    trial = wall(**flags).send(Change({"tick": 0.5}), Reseed()).wait(10).stop()
    assert facts(wall().stop()) == months_old
    assert facts(wall(**flags))[1:] == facts(trial)[1:]


def test_another_rule_starts_from_a_copy(months_old):
    assert facts(wall(rule="maze"))[1:] == months_old[1:]


def test_a_pattern_flag_starts_afresh_and_keeps_what_it_came_to_before(months_old):
    wall(pattern="acorn").send(Change({"tick": 1.0})).wait(20.5).stop()
    again = wall(pattern="acorn").wait(3).stop()
    assert (again.board.generation, again["tick"], again["palette"]) == (1, 2.4, "ember")
    (earlier,) = wall(pattern="acorn").wall.snapshot().history.boards
    assert earlier.world.board.generation == 20
    assert facts(wall()) == months_old


def test_the_light_belongs_to_the_wall_whatever_board_is_on_it(months_old):
    wall(pattern="acorn").send(Change({"brightness": 7, "paused": True})).stop()
    assert (wall()["brightness"], wall()["paused"]) == (7, False)
    assert facts(wall())[1:] == months_old[1:]


@pytest.mark.parametrize("text", ['pattern = "pulsar"\nbrightness = 9', "tick = 0.5", ""])
def test_another_config_file_is_another_wall(months_old, text):
    (other := Path("other.toml")).write_text(text)
    trial = wall(config=other).send(Change({"palette": "fate"})).wait(10).stop()
    assert facts(wall().stop()) == months_old
    assert facts(wall(config=other)) == facts(trial)


@pytest.mark.parametrize("line", ['pattern = "glider"', 'rule = "maze"', 'size = "8x8"'])
def test_an_edit_that_is_taken_out_again_costs_nothing(months_old, config, line):
    config(line)
    edited = wall().wait(30).stop()
    config("")
    assert facts(wall().stop()) == months_old
    config(line)
    assert facts(wall()) == facts(edited)


def test_a_look_on_a_display_of_another_size_costs_nothing(config, standin):
    config("led_chain = 2")
    panel = facts(wall(display="matrix").wait(10).stop())
    assert wall().wait(10).stop().board.shape == (32, 64)
    assert facts(wall(display="matrix").stop()) == panel


def test_a_config_by_another_path_is_the_same_config():
    Path("c").mkdir()
    Path("c/mine.rle").write_text("3o!")
    Path("c/config.toml").write_text('pattern = "mine.rle"')
    wall(config=Path("c/config.toml")).wait(10).stop()
    assert wall(config=Path("c/../c/config.toml")).board.generation == 4


def test_the_flags_of_the_first_run_ever_do_not_own_the_wall():
    first = wall(seeding="uniform").wait(10).stop()
    plain = facts(wall().wait(10).stop())
    assert plain[1] == 2 * first.board.generation  # it went on from a copy
    wall(seeding="uniform").wait(30).stop()
    assert facts(wall()) == plain


def test_trials_are_thinned_out_but_the_longest_lived_stays(months_old):
    old = wall(tick=0.01).wait(3).stop().board.generation
    for brightness in range(LATEST_OTHERS + 5):
        wall(brightness=brightness).wait(4).stop()
    assert len(os.listdir("state/others")) == LATEST_OTHERS + 1
    assert wall(tick=0.01).board.generation == old
    assert facts(wall()) == months_old


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--pattern glider --seeding uniform", "--seeding: this contradicts --pattern"),
        ("--led-no-drop-privs --led-drop-priv-user me", "contradicts --led-no-drop-privs"),
    ],
)
def test_flags_that_contradict_each_other_are_named(cli, flags, message):
    assert message in cli(f"run {flags}", status=2)


def test_a_rule_in_the_config_beats_the_patterns_own(config):
    config('pattern = "acorn"\nrule = "highlife"')
    assert wall().wall.world.rule == "highlife"


def test_a_board_that_started_as_asked_goes_on(config):
    assert wall(density="0").wait(3).stop().board.generation == wall(density="0").board.generation
    config('pattern = "acorn"')
    assert wall().wait(5).stop().board.generation == wall().board.generation == 2
    config('pattern = "block"')
    assert wall().board.population == 4


def test_a_second_wall_is_saved_too_and_the_first_ones_board_is_kept(months_old):
    first, second = wall(), wall()
    first.send(Change({"palette": "fate"})).wait(10).stop()
    second.send(Change({"brightness": 7})).tap().stop()
    after = wall()
    assert (after["palette"], after["brightness"]) == ("fate", 7)
    assert facts(after)[1:] == facts(second)[1:]
    (earlier,) = after.wall.snapshot().history.boards
    assert np.array_equal(earlier.world.board.cells, first.board.cells)


def test_the_gardeners_seedings_cost_no_writes(monkeypatch):
    saves = []
    monkeypatch.setattr(os, "fsync", saves.append)
    rig = wall(rule="B8/S", size="9x9").wait(2000)
    assert rig.board.generation < 100
    assert rig.wall.snapshot().history.boards
    assert len(saves) == 2


def test_saves_come_soon_after_a_change_and_otherwise_seldom(monkeypatch):
    saves = []
    monkeypatch.setattr(os, "fsync", saves.append)
    rig = wall().send(Change({"on": False, "tick": 600})).wait(3 * 3600)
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
        ("newer", lambda text: json.dumps({"version": 3, "anything": []})),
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
    snapshot = Rig(size="9x7").send(Reseed()).wall.snapshot()
    board = snapshot.world.board
    content = bytearray(encoded(State(snapshot.world, history=snapshot.history)))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        assert np.array_equal(decoded(bytes(content)).world.board.cells, board.cells)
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


def test_a_state_folder_that_cannot_be_entered_costs_one_line(monkeypatch, caplog):
    def guarded(real):
        def call(path, *arguments, **options):
            if f"{STATE.parent.absolute()}/" in f"{path}/":
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *arguments, **options)

        return call

    for module, name in [(os, "open"), (os, "stat"), (os, "rename"), (io, "open")]:
        monkeypatch.setattr(module, name, guarded(getattr(module, name)))
    assert wall().tap().wait(5).stop().board.generation == 2
    assert caplog.text.count("Permission denied") == 1


def test_a_draft_left_by_a_kill_is_swept_up():
    wall().stop()
    STATE.with_name(".state.json.0123abcd.draft").write_text("{")
    wall().stop()
    assert os.listdir("state") == ["state.json"]


def test_a_recording_and_a_seeded_run_leave_the_state_alone(cli, standin):
    STATE.parent.mkdir()
    STATE.write_text("not ours")
    cli("record out.npy")
    cli("run --display matrix --seed 1 --ticks 2 --tick 0.001")
    assert os.listdir("state") == ["state.json"]
    assert STATE.read_text() == "not ours"
