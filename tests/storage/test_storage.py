import os
import re
import shutil
import sqlite3
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.controls.intents import Turn
from pi_life.remote.views import guide_of
from pi_life.storage import state
from pi_life.storage.saver import StartAgain
from pi_life.wall.commands import Change, Reseed, Resize, Stamp, Undo
from support import DAY, NOON, Rig, seen_layers

FILE, SPARE = Path("state/wall.db"), Path("state/wall.spare.db")
SIX_MONTHS = 180 * DAY


def wall(**flags):
    return Rig(remember=True, **flags)


def board(rig):
    return rig.board.generation, seen_layers(rig.board)


def facts(rig):
    return rig.settings, board(rig)


def earlier(rig):
    return rig.wall.snapshot().history.earlier


def counts(rig):
    return {apgcode: entry.count for apgcode, entry in rig.wall.snapshot().guide.items()}


def sql(statement, *values, path=FILE):
    with sqlite3.connect(path) as connection:
        rows = connection.execute(statement, values).fetchall()
    connection.close()
    return rows


@pytest.fixture
def months_old():
    chosen = {"tick": 3.0, "brightness": 40, "palette": "ember", "gardener": False}
    return facts(wall().send(Change(chosen)).wait(100).age(SIX_MONTHS).stop())


@pytest.fixture
def writes(monkeypatch):
    """The table and the key of each row that is written."""
    keys, connect = [], sqlite3.connect

    def note(statement):
        if row := re.match(r"INSERT INTO (\w+) VALUES \('(.*?)'", statement):
            keys.append(row.groups())

    def traced(name, **options):
        connection = connect(name, **options)
        if FILE.name in str(name):
            connection.set_trace_callback(note)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    return keys


def saves(writes):
    return sum(table == "boards" for table, _ in writes)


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
    assert (wall()["tick"], wall()["palette"]) == (1, "aurora")
    assert "\ntick = 1.0\n" in cli("config")


def test_a_saved_palette_that_has_gone_is_passed_over(config):
    config('[palettes.sea]\ncolours = ["blue"]')
    wall().send(Change({"palette": "sea", "brightness": 7})).stop()
    config("")
    assert (wall()["palette"], wall()["brightness"]) == ("aurora", 7)


def test_a_new_size_keeps_the_cells_that_fit():
    old, new = wall().stop().board.cells, wall(size="40x50").board.cells
    assert np.array_equal(new[:32], old[:, :40])
    assert not new[32:].any()


def test_a_config_by_another_path_is_the_same_config():
    Path("c").mkdir()
    Path("c/mine.rle").write_text("3o!")
    Path("c/config.toml").write_text('pattern = "mine.rle"')
    wall(config=Path("c/config.toml")).wait(10).stop()
    assert wall(config=Path("c/../c/config.toml")).board.generation == 4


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


# ---- Which board ----


@pytest.mark.parametrize(
    "flags",
    [
        {"palette": "aurora"},
        {"on": True},
        {"tick": 1.0},
        {"rule": "life", "edges": "wrap", "size": "64x32"},
        {"seeding": "gradient", "density": 0.22},
        {"config": Path("other.toml")},
    ],
    ids=str,
)
def test_a_flag_that_asks_for_no_other_board_goes_on_with_the_same_one(months_old, flags):
    Path("other.toml").write_text("brightness = 9")
    rig = wall(**flags)
    assert board(rig) == months_old[1]
    rig.wait(60).stop()
    after = wall()
    assert facts(after) == (months_old[0], board(rig))
    assert counts(after).items() >= counts(rig).items() > set()
    assert not earlier(after)


@pytest.mark.parametrize(
    "flags",
    [
        {"rule": "maze", "tick": 0.1},
        {"edges": "dead"},
        {"size": "8x8"},
        {"seeding": "uniform"},
        {"density": 0},
        {"pattern": "acorn"},
    ],
    ids=str,
)
def test_a_flag_that_asks_for_another_board_goes_on_with_that_one(months_old, flags):
    trial = wall(**flags).send(Reseed()).wait(10).stop()
    plain = wall().stop()
    assert facts(plain) == months_old
    assert len(earlier(plain)) == 2
    assert board(wall(**flags)) == board(trial)


def test_another_rule_starts_from_a_copy(months_old):
    assert board(wall(rule="maze")) == months_old[1]


def test_a_pattern_is_known_by_its_cells():
    Path("mine.rle").write_text("3o!")
    wall(pattern="mine.rle").wait(5).stop()
    assert wall(pattern="Blinker").stop().board.generation == 2
    Path("mine.rle").write_text("4o!")
    assert wall(pattern="mine.rle").board.population == 4


def test_with_a_pattern_flag_the_speed_is_for_that_run_and_the_light_is_the_walls(months_old):
    change = Change({"brightness": 7, "tick": 0.1, "paused": True, "rule": "maze"})
    wall(pattern="acorn").send(change).stop()
    rig = wall()
    assert [rig[key] for key in change.values] == [7, 3, False, "B3/S23"]
    assert board(rig) == months_old[1]


@pytest.mark.parametrize("line", ['pattern = "glider"', 'rule = "seeds"', 'size = "8x8"'])
@pytest.mark.parametrize("then", ["", 'rule = "life"'])
def test_an_edit_that_is_taken_out_again_costs_nothing(months_old, config, line, then):
    config(line)
    edited = wall().wait(30).stop()
    config(then)
    assert board(wall().stop()) == months_old[1]
    config(line)
    assert facts(wall()) == facts(edited)


def test_spelling_out_a_default_changes_nothing(months_old, config):
    config('edges = "wrap"')
    rig = wall().wait(30).age(SIX_MONTHS).stop()
    config("")
    assert board(wall()) == board(rig) != months_old[1]


def test_a_rule_that_was_chosen_gives_way_to_a_new_patterns_own(config):
    wall().send(Change({"rule": "maze", "gardener": True})).stop()
    assert wall(pattern="acorn").stop().wall.world.is_life
    assert wall().stop()["rule"] == "maze"
    config('pattern = "acorn"')
    assert (wall().wall.world.is_life, wall().settings.gardening) == (True, False)


def test_a_display_that_grows_and_shrinks_again_loses_nothing():
    wall().wait(15).send(Resize((64, 64))).wait(5).stop()
    rig = wall(size="64x64").send(Resize((32, 64)))
    assert rig.board.generation == 6
    rig.wait(60).age(SIX_MONTHS).stop()
    assert board(wall()) == board(rig)


def test_a_look_on_a_display_of_another_size_costs_nothing(config, standin):
    config("led_chain = 2")
    panel = facts(wall(display="matrix").wait(10).stop())
    assert wall().wait(10).stop().board.shape == (32, 64)
    assert facts(wall(display="matrix").stop()) == panel


def test_a_restored_board_is_the_one_that_a_start_goes_on_with(cli):
    wall(pattern="acorn", rule="highlife").wait(10).stop()
    cli(f"boards --restore {earlier(wall().stop())[0].id}")
    restored = wall().wait(5).stop()
    assert facts(wall()) == facts(restored)
    assert (restored["rule"], restored.board.generation) == ("highlife", 6)


@pytest.mark.parametrize("fiddling", ["rules", "seedings"])
def test_no_fiddling_pushes_a_six_month_board_out(months_old, fiddling):
    rig = wall().send(Stamp(), Undo(), Reseed()).wait(20).age(SIX_MONTHS)
    second = board(rig)
    for n in range(40):
        rig.send(Change({"rule": f"B3/S2{n % 9}"}) if fiddling == "rules" else Reseed())
    rig.stop()
    kept = [board.world.unpacked().board for board in earlier(wall())]
    assert [(one.generation, seen_layers(one)) for one in kept[-2:]] == [second, months_old[1]]


# ---- Two runs ----


def test_a_second_run_is_a_copy_that_saves_nothing_and_says_so(months_old, caplog):
    first = wall(paused=True)
    content = FILE.read_bytes()
    caplog.clear()
    second = wall(beside=True)
    assert "nothing here is saved" in caplog.messages[0]
    assert "not saved" in second.display.title
    assert board(second) == months_old[1]
    second.send(Change({"brightness": 7}), Reseed()).wait(20).stop()
    assert FILE.read_bytes() == content
    first.send(Stamp()).stop()
    after = wall(beside=True)
    assert (after["brightness"], board(after), earlier(after)) == (40, board(first), ())
    assert after.saver.problem() is None


def test_a_seed_in_the_config_leaves_the_wall_to_others(config):
    config("seed = 1")
    seeded = wall()
    config("")
    assert wall(beside=True).saver.problem() is seeded.saver.problem() is None


# ---- Writing ----


def test_saves_come_soon_after_a_change_and_otherwise_seldom(writes):
    rig = wall().send(Change({"on": False, "tick": 600})).wait(3600 + 5)
    assert saves(writes) == 6
    writes.clear()
    rig.send(Change({"on": True}), *[Turn(1)] * 20).wait(2)
    assert saves(writes) == 1


def test_a_command_that_changes_nothing_writes_nothing(writes):
    rig = wall().send(Change({"brightness": 40})).wait(2)
    content = FILE.read_bytes()
    for _ in range(5):
        rig.send(Change({"brightness": 40, "on": True, "rule": "life"}), Undo()).wait(60)
    assert FILE.read_bytes() == content


def test_a_save_writes_only_what_changed(writes):
    wall(paused=True).send(*[Reseed()] * 20).stop()
    rig = wall(paused=True).wait(1)
    writes.clear()
    rig.send(Change({"brightness": 40})).wait(2)
    assert {table for table, _ in writes} - {"guide"} == {"boards", "choices"}
    assert saves(writes) == 1


def test_the_gardeners_seedings_cost_no_saves(writes):
    assert earlier(wall(rule="B8/S", size="9x9").wait(800))
    assert saves(writes) == 1  # at the start


def test_a_person_who_never_stops_is_still_saved_within_10_seconds():
    rig = wall()
    content = FILE.read_bytes()
    for _ in range(10):
        rig.tap().wait(1)
    assert FILE.read_bytes() != content


def test_a_power_cut_loses_only_what_came_after_the_last_save():
    rig = wall().send(Change({"paused": True}), Stamp()).wait(2)
    saved = facts(rig)
    rig.send(Reseed())
    assert facts(wall()) == saved


def test_once_it_runs_the_loops_thread_leaves_the_file_alone(monkeypatch):
    rig, threads, connect = wall(), set(), sqlite3.connect

    def spy(*arguments, **options):
        threads.add(threading.current_thread())
        return connect(*arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", spy)
    rig.send(Reseed()).wait(3).send(Undo(), Resize((9, 9))).wait(3)
    assert threads
    assert threading.current_thread() not in threads


@pytest.fixture
def card(monkeypatch):
    """Makes SQLite fail as it does on a card that is "full", "read-only" or "unreadable"."""
    card, connect = SimpleNamespace(fault=None), sqlite3.connect

    def faulty(name, **options):
        if card.fault == "unreadable" and FILE.name in str(name):
            name = str(name).replace(FILE.name, "no/such/file")
        if card.fault == "read-only":
            name = re.sub("mode=rwc?", "mode=ro", str(name))
        connection = connect(name, **options)
        if card.fault == "full" and "lock" not in str(name):
            connection.execute("PRAGMA max_page_count = 1")  # or as many as it has
        return connection

    monkeypatch.setattr(sqlite3, "connect", faulty)
    return card


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_save_that_fails_is_told_spares_the_last_and_is_tried_again_soon(card, fault):
    rig = wall(paused=True)
    content, card.fault = FILE.read_bytes(), fault
    rig.send(*[Reseed()] * 9).wait(60)
    assert "not being saved" in rig.saver.problem()
    assert FILE.read_bytes() == content
    card.fault = None
    assert rig.wait(12).saver.problem() is None
    assert board(wall(paused=True)) == board(rig)


def test_a_card_that_cannot_be_written_is_told_at_the_start():
    Path("state").write_text("")
    assert "not being saved" in wall().saver.problem()


@pytest.mark.parametrize("fault", ["locked", "unreadable"])
def test_a_file_that_cannot_be_read_is_never_saved_over(card, cli, monkeypatch, fault):
    monkeypatch.setattr(state, "_LOCK_WAIT_SECONDS", 0)
    wall().send(Change({"palette": "ember"})).stop()
    wall().send(Change({"palette": "fate"})).wait(2)
    card.fault, other_program = fault, sqlite3.Connection(FILE)
    other_program.execute("BEGIN EXCLUSIVE" if fault == "locked" else "SELECT 1")
    assert "Cannot use" in cli("boards", status=1)
    assert "nothing is saved" in " ".join(cli("doctor", status=1).split())
    rig = wall().wait(30)
    assert (rig["palette"], "not being saved" in rig.saver.problem()) == ("ember", True)
    card.fault = other_program.close()
    with pytest.raises(StartAgain):
        rig.wait(12)
    rig.stop()
    assert wall()["palette"] == "fate"


def test_the_drafts_and_journals_that_a_kill_left_are_swept_up():
    wall().stop()
    for ending in ("draft", "draft-journal"):
        FILE.with_name(f".wall.spare.db.0123abcd.{ending}").write_text("{")
    wall().stop()
    assert sorted(os.listdir("state")) == [FILE.name, "wall.lock", SPARE.name]


def test_a_cut_during_the_first_save_is_no_damage(cli):
    FILE.parent.mkdir()
    FILE.touch()
    assert "damaged" not in cli("boards")
    wall().stop()
    assert "damaged" not in cli("boards") + cli("backup my.backup")


def test_a_recording_a_seeded_run_and_a_listing_leave_the_state_alone(cli, standin):
    FILE.parent.mkdir()
    FILE.write_text("not ours")
    cli("record out.npy")
    cli("run --display matrix --seed 1 --ticks 2 --tick 0.001")
    assert "wall.db is damaged" in cli("boards")
    assert os.listdir("state") == [FILE.name]
    assert FILE.read_text() == "not ours"


# ---- Damage ----


@pytest.mark.parametrize("bytes_left", [0, 100, 9000, None])
def test_it_goes_on_from_the_spare_when_the_file_is_cut_short_or_gone(months_old, bytes_left, cli):
    guide = cli("sightings")
    FILE.unlink() if bytes_left is None else os.truncate(FILE, bytes_left)
    assert facts(wall()) == months_old
    SPARE.unlink()
    assert facts(wall()) == months_old
    assert cli("sightings") == guide
    assert FILE.with_name("wall.damaged-1.db").exists() == bool(bytes_left)


def test_a_file_that_is_damaged_while_it_runs_is_written_anew(caplog):
    rig = wall().send(Reseed()).wait(3)
    os.truncate(FILE, 5000)
    rig.tap().wait(3)
    SPARE.unlink()
    assert len(earlier(wall())) == 1
    assert "wall.db is damaged" in caplog.text


def test_a_file_that_is_deleted_while_it_runs_is_written_anew_whole():
    rig = wall(paused=True).send(Reseed()).wait(3)
    FILE.unlink()
    rig.tap().wait(3)
    SPARE.unlink()
    after = wall(paused=True)
    assert (board(after), earlier(after)) == (board(rig), earlier(rig))


def test_a_file_from_a_newer_release_is_set_aside(months_old):
    sql("PRAGMA user_version = 99")
    content = FILE.read_bytes()
    wall().stop()
    assert FILE.with_name("wall.newer-1.db").read_bytes() == content


def test_the_spare_is_made_daily_also_on_a_wall_that_never_stops_cleanly():
    wall().tap().wait(2)
    first = SPARE.read_bytes()
    wall(date=NOON + DAY - 100).tap().wait(2)
    assert SPARE.read_bytes() == first
    wall(date=NOON + DAY + 100).tap().wait(2)
    assert SPARE.read_bytes() != first


@pytest.mark.parametrize("table", ["boards", "layers"])
@pytest.mark.parametrize("has_a_spare", [True, False])
def test_a_damaged_board_or_entry_costs_only_itself_and_is_named(cli, table, has_a_spare):
    rig = wall().wait(60).send(Reseed(), Reseed()).stop()
    spoilt, sound = earlier(rig)
    apgcode, *others = rig.wall.snapshot().guide
    sql(f"UPDATE {table} SET value = zeroblob(9) WHERE key = ?", spoilt.id)
    sql("UPDATE guide SET value = '{}' WHERE key = ?", apgcode)
    if not has_a_spare:
        SPARE.unlink()
    assert f"The board {spoilt.id} is damaged" in cli("boards")
    assert f"entry {apgcode} is damaged" in cli("sightings")
    after = wall().stop()
    assert board(after) == board(rig)
    assert set(earlier(after)) == ({spoilt, sound} if has_a_spare else {sound})
    assert set(others) <= set(after.wall.snapshot().guide)
    assert "is damaged" not in cli("boards") + cli("sightings")


def test_any_damage_to_the_file_loses_no_board_that_the_spare_has():
    rig = wall(size="9x7", paused=True).send(Reseed()).stop()
    shutil.copytree("state", "sound")
    content = FILE.read_bytes()
    in_use = [at for at, byte in enumerate(content) if byte]

    @given(st.sampled_from(in_use), st.integers(0, 255))
    def check(at, byte):
        shutil.copytree("sound", "state", dirs_exist_ok=True)
        FILE.write_bytes(content[:at] + bytes([byte]) + content[at + 1 :])
        after = wall(size="9x7", paused=True).stop()
        assert (board(after), earlier(after)) == (board(rig), earlier(rig))

    check()


def test_a_date_from_a_clock_that_was_not_set_gives_way_to_a_true_one():
    wall(pattern="block", date=0).wait(5).stop()
    wall(pattern="block").wait(60).stop()
    (entry,) = guide_of(wall(pattern="block", date=0).wait(60).wall.snapshot())["guide"]
    assert (entry["first"][:4], entry["last"][:4]) == ("2027", "2027")


def test_the_guide_counts_only_under_lifes_rule():
    assert not wall(pattern="block", rule="highlife").wait(60).wall.snapshot().guide
