import os
import shutil
import sqlite3
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.controls.intents import Turn
from pi_life.patterns.classics import CLASSICS
from pi_life.remote.views import guide_of
from pi_life.storage.state import Database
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
    keys, put = [], Database.put
    monkeypatch.setattr(Database, "put", lambda *call: keys.append(call[1]) or put(*call))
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


def test_two_runs_at_once_are_both_saved_and_the_later_goes_on(months_old):
    first, second = wall(), wall()
    for _ in range(3):
        first.send(Change({"palette": "fate"}), Stamp()).wait(10)
        second.send(Change({"brightness": 7}), Stamp()).wait(5)
    second.stop()
    first.wait(5).stop()
    after = wall()
    assert (after["palette"], after["brightness"], board(after)) == ("fate", 7, board(first))
    (other,) = earlier(after)
    assert seen_layers(other.world.unpacked().board) == seen_layers(second.board)


def test_two_runs_that_save_the_very_same_board_make_no_copy():
    wall(paused=True).stop()
    first, second = wall(paused=True), wall(paused=True)
    first.age(60).stop()
    second.age(60).stop()
    assert not earlier(wall())


def test_two_runs_share_the_list_and_the_guide():
    first, second = wall(density=0, gardener=False), wall(pattern="pulsar")
    first.send(Stamp((5, 5), CLASSICS["block"].cells)).wait(5)
    second.stop()
    snapshot = first.wait(2).wall.snapshot()
    assert len(snapshot.guide) == 2
    assert [board.world.population for board in snapshot.history.earlier] == [48]
    first.stop()
    assert len(sql("SELECT * FROM boards")) == len(sql("SELECT * FROM guide")) == 2


# ---- Writing ----


def test_saves_come_soon_after_a_change_and_otherwise_seldom(writes):
    rig = wall().send(Change({"on": False, "tick": 600})).wait(3600 + 5)
    assert saves(writes) == 5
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
    assert not writes


def test_a_person_who_never_stops_is_still_saved_within_10_seconds():
    rig = wall()
    for _ in range(10):
        rig.tap().wait(1)
    assert FILE.exists()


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


def test_a_full_disk_costs_one_line_and_spares_the_last_save(monkeypatch, caplog):
    def full(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # or as many as it has
        return connection

    saved, connect = board(wall().stop()), sqlite3.connect
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", full)
        wall().send(*[Reseed()] * 9).wait(5).tap().wait(5).stop()
    assert caplog.text.count("disk is full") == 1
    assert board(wall()) == saved


def test_a_state_folder_that_cannot_be_made_costs_one_line(caplog):
    Path("state").write_text("")
    assert wall().tap().wait(5).stop().board.generation == 2
    assert caplog.text.count("Cannot save") == 1


def test_a_draft_left_by_a_kill_is_swept_up():
    wall().stop()
    FILE.with_name(".wall.spare.db.0123abcd.draft").write_text("{")
    wall().stop()
    assert sorted(os.listdir("state")) == [FILE.name, SPARE.name]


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
    assert "The saved wall is damaged" in caplog.text


def test_a_file_that_is_deleted_while_it_runs_is_written_anew_whole():
    rig = wall(paused=True).send(Reseed()).wait(3)
    FILE.unlink()
    rig.tap().wait(3)
    SPARE.unlink()
    after = wall(paused=True)
    assert (board(after), earlier(after)) == (board(rig), earlier(rig))


def test_a_file_from_a_newer_release_is_set_aside(months_old):
    sql("PRAGMA user_version = 4")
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
    assert (f"{spoilt.id} is damaged" in cli("boards")) != has_a_spare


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


# ---- Backups ----


def test_a_backup_moves_the_whole_wall_to_a_new_card(cli, config):
    config('# old: hunter1\nmqtt_user = "me"\nmqtt_password = "hunter2"\nstamps = ["mine"]')
    Path("config/patterns").mkdir()
    Path("config/patterns/mine.rle").write_text("3o!")
    Path("config/patterns/a\xa0b.rle").write_text("3o!")
    old = wall().wait(60).send(Reseed(), Change({"rule": "highlife", "brightness": 9})).stop()
    Path("state/token").write_text("hunter3" * 4)
    assert "3 boards" in cli("backup my.backup")
    assert b"hunter" not in Path("my.backup").read_bytes()

    shutil.rmtree("state")
    shutil.rmtree("config")
    assert "patterns/mine.rle" in cli("restore my.backup")
    assert Path("config/patterns/a\xa0b.rle").exists()
    new = wall().wait(1)
    assert (new["stamps"], new["brightness"], new["rule"]) == (("mine",), 9, "highlife")
    assert board(new) == board(old)
    assert [b.world.layers for b in earlier(new)] == [b.world.layers for b in earlier(old)]
    assert new.wall.snapshot().guide == old.wall.snapshot().guide


def test_a_backup_takes_along_the_files_that_the_config_names_wherever_they_lie(cli, config):
    config('patterns_folder = "art"\nstamp = "row"\npattern = "a/x.rle"\nstamps = ["../x.rle"]')
    for name, cells in {"config/art/row.rle": 7, "config/a/x.rle": 2, "x.rle": 5}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"{cells}o!")
    cli("backup my.backup")
    assert "config-restored" not in cli("restore my.backup")
    shutil.rmtree("config")
    Path("x.rle").unlink()
    cli("restore my.backup")
    assert wall().board.population == 2
    assert wall().tap().board.population == 2 + 7
    assert wall(stamp="random").tap().board.population == 2 + 5


def test_a_backup_replaces_only_a_backup(cli):
    Path("notes.txt").write_text("precious")
    assert "is no backup" in cli("backup notes.txt", status=2)
    assert Path("notes.txt").read_text() == "precious"
    assert cli("backup my.backup") == cli("backup my.backup")
    assert "pi-life restore" in cli("patterns my.backup", status=2)


@pytest.mark.parametrize("running", [True, False])
def test_a_restore_loses_nothing_and_can_be_undone_or_repeated(cli, config, running):
    config("brightness = 9")
    backed_up = board(wall().wait(30).stop())
    cli("backup my.backup")
    config("brightness = 8")
    rig = wall().wait(30).send(Change({"paused": True})).wait(2)
    own = board(rig)
    if not running:
        rig.stop()
    assert "config-restored-1.toml" in cli("restore my.backup")
    assert "Wrote" not in cli("restore my.backup")
    rig = (rig if running else wall()).wait(2)
    assert (board(rig), len(earlier(rig)), rig["brightness"]) == (backed_up, 1, 8)
    assert board(rig.send(Undo())) == own


def test_a_restore_may_take_the_list_past_its_limit(cli, monkeypatch):
    monkeypatch.setattr("pi_life.wall.history.MOST_BOARDS", 25)
    wall(size="9x9").send(*[Reseed()] * 30).stop()
    cli("backup my.backup")
    shutil.rmtree("state")
    wall(size="9x9").send(*[Reseed()] * 30).stop()
    cli("restore my.backup")
    assert len(earlier(wall(size="9x9").wait(2).send(Reseed()))) == 49


def test_a_running_wall_takes_back_from_a_backup_what_it_had_dropped(cli, monkeypatch):
    monkeypatch.setattr("pi_life.wall.history.MOST_BOARDS", 25)
    rig = wall(size="9x9").send(Change({"paused": True}), Reseed()).wait(2)
    backed_up, its_id = board(rig), rig.wall.snapshot().history.hanging.id
    cli("backup my.backup")
    for _ in range(30):
        rig.send(Reseed()).wait(5)
    assert its_id not in [one.id for one in earlier(rig)]
    cli("restore my.backup")
    assert board(rig.wait(2)) == backed_up


@pytest.mark.parametrize("content", [b"", b"hello" * 100, None])
def test_what_is_no_backup_is_refused(cli, content):
    if content is not None:
        Path("x").write_bytes(content)
    assert "Error: x" in cli("restore x", status=2)
    assert not Path("state").exists()


def test_a_backup_with_more_than_tables_in_it_is_refused(cli):
    wall().stop()
    cli("backup my.backup")
    sql("CREATE VIEW extra AS SELECT 1", path="my.backup")
    assert "is not from 'pi-life backup'" in " ".join(cli("restore my.backup", status=2).split())


def test_a_backup_cannot_replace_the_wall(cli, months_old):
    assert "elsewhere" in cli(f"backup {FILE}", status=2)
