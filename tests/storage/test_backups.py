import gzip
import itertools
import json
import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from pi_life.settings.precedence import Sources
from pi_life.storage import backup, last_good
from pi_life.storage.state import read_state
from pi_life.system.command_line import SERVICE_UNIT
from pi_life.wall.commands import Change, Reseed
from remotes import wait_for
from support import PI_LIFE, Rig, seen_layers

VERSION_3 = Path(__file__).with_name("state-v3")
CONFIG = Path("config/config.toml")


def wall(**flags):
    return Rig(remember=True, **flags)


def facts(rig):
    """All that a restore brings back, wherever the pattern files lie."""
    rig.stop()
    snapshot = rig.wall.snapshot()
    return (
        rig.settings.changed({"patterns_folder": None}),
        rig.board.generation,
        seen_layers(rig.board),
        [(board.id, board.world.layers) for board in snapshot.history.earlier],
        {apgcode: entry.count for apgcode, entry in snapshot.guide.items()},
        snapshot.diary,
        snapshot.stamps,
    )


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def sql(path, statement):
    database = sqlite3.connect(path, isolation_level=None)
    rows = database.execute(statement).fetchall()
    database.close()
    return rows


def new_card():
    shutil.rmtree("state")
    shutil.rmtree("config", ignore_errors=True)


def undo_file(said):
    return re.search(r"restore (\S+)", said)[1]


@pytest.fixture
def two_walls(cli, config):
    """The facts of a wall that is in my.backup, and of the wall that it has since become."""
    config('size = "24x16"\npalette = "aurora"\nstamps = ["mine"]\nled_rows = 16')
    write({"config/patterns/mine.rle": "3o!", "config/patterns/a\xa0b.rle": "2o!"})
    wall().wait(60).send(Reseed(), Change({"palette": "ember", "rule": "highlife"})).stop()
    old = facts(wall())
    cli("backup my.backup")
    config('# My notes\nsize = "24x16"\nled_rows = 16\nnight = "clock"  # for the cat')
    write({"config/patterns/mine.rle": "4o!", "config/patterns/new.rle": "5o!"})
    wall().send(Change({"palette": "fate", "tick": 1.0, "rule": "life"})).wait(60).stop()
    return old, facts(wall())


def test_a_restore_gives_back_the_wall_every_time_and_its_undo_gives_back_the_other(cli, two_walls):
    old, new = two_walls
    undo = undo_file(cli("restore my.backup"))
    assert facts(wall()) == old
    assert Path("config/patterns/mine.rle").read_text() == "3o!"
    wall().wait(60).stop()
    assert undo_file(cli("restore my.backup")) != undo
    assert facts(wall()) == old
    cli(["restore", undo])
    assert facts(wall()) == new
    assert Path("config/patterns/mine.rle").read_text() == "4o!"
    assert CONFIG.read_text().startswith("# My notes")
    assert sorted(os.listdir("config")) == ["config.toml", "patterns"]


def test_a_restore_onto_a_new_card_needs_nothing_more(cli, two_walls):
    new_card()
    wall().stop()
    cli("restore my.backup")
    assert facts(wall()) == two_walls[0]


class Killed(BaseException):
    pass


def test_a_kill_at_any_step_of_a_restore_leaves_the_old_wall_or_the_new(cli, two_walls):
    steps_left = [-1]

    def kill(event, _arguments):
        """From then on nothing is changed, since a killed program cannot tidy up either."""
        if steps_left[0] >= 0 and event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir"):
            if steps_left[0] == 0:
                raise Killed
            steps_left[0] -= 1

    sys.addaudithook(kill)
    for folder in ("state", "config"):
        shutil.copytree(folder, f"before/{folder}")
    outcomes = []
    for steps in itertools.count():
        new_card()
        shutil.copytree("before", ".", dirs_exist_ok=True)
        steps_left[0] = steps
        try:
            cli("restore my.backup")
            break
        except Killed:
            pass
        finally:
            steps_left[0] = -1
        outcomes.append(two_walls.index(facts(wall())))
    assert outcomes == sorted(outcomes, reverse=True)
    assert set(outcomes) == {0, 1}


def test_a_running_wall_makes_way_for_a_restore_and_starts_again(start_wall, cli):
    running = start_wall()
    running.call("PATCH", "state", {"palette": "ember"})
    running.call("POST", "pattern?name=pulsar")
    Path("my.backup").write_bytes(running.open("GET", "/api/backup").read())
    running.call("PATCH", "state", {"palette": "fate"})
    running.call("POST", "reseed")
    undo = undo_file(cli("restore my.backup"))
    wait_for(running.process, "The page is on")
    state = running.call("GET", "state")
    assert (state["palette"], state["population"], state["not_saved"]) == ("ember", 48, None)
    assert read_state(Path(undo)).choices["palette"].value == "fate"


def test_the_service_waits_for_the_wall_and_takes_it_when_its_holder_is_killed(start_wall):
    holder = start_wall()
    with subprocess.Popen([*PI_LIFE, "service"], stderr=subprocess.PIPE, text=True) as service:
        assert "Life on" not in wait_for(service, "Waiting")
        holder.process.kill()
        assert "copy" not in wait_for(service, "Life on")
        service.terminate()
    holder.start()


def test_this_machine_keeps_its_token_its_login_and_its_hardware(cli, config):
    wall().stop()
    config(
        '# old: hunter1\nmqtt_host = "there"\nmqtt_user = "me"\nmqtt_password = "hunter2"\n'
        'display = "terminal"\nled_no_drop_privs = true\nled_rows = 64\nhalf_step = true'
    )
    write({"state/token": "hunter3" * 4})
    cli("backup my.backup")
    assert b"hunter" not in Path("my.backup").read_bytes()
    new_card()
    own = 'mqtt_host = "mqtt://you:secret@here"\nled_rows = 16\n'
    config(own).chmod(0o640)
    write({"state/token": "token" * 4})
    undo = undo_file(cli("restore my.backup"))
    assert CONFIG.read_text() == f"{own}half_step = true\n"
    assert (CONFIG.stat().st_mode & 0o777, Path("state/token").read_text()) == (0o640, "token" * 4)
    assert b"secret" not in Path(undo).read_bytes()
    cli(["restore", undo])
    assert CONFIG.read_text() == own


def test_a_backup_takes_along_the_files_that_the_config_names_wherever_they_lie(cli, config):
    config(
        'patterns_folder = "art"\nstamp = "row"\npattern = "a/x.rle"\nstamps = ["../x.rle"]\n'
        'mqtt_ca = "ca.pem"\n[palettes.sea]\ncolours = ["blue"]'
    )
    certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"
    write({"config/art/row.rle": "7o!", "config/a/x.rle": "2o!", "x.rle": "5o!"})
    write({"config/ca.pem": f"a private key\n{certificate}"})
    wall().send(Change({"palette": "sea", "gardener": True})).stop()
    cli("backup my.backup")
    new_card()
    Path("x.rle").unlink()
    cli("restore my.backup")
    rig = wall()
    assert (rig.board.population, rig["palette"], rig["gardener"]) == (2, "sea", True)
    assert Path(rig["mqtt_ca"]).read_text() == certificate
    assert rig.tap().board.population == 2 + 7
    assert wall(stamp="random").tap().board.population == 2 + 5


def test_a_restore_deletes_no_file_that_its_undo_lacks(cli, two_walls, config):
    config('patterns_folder = "../art"')
    write({"art/theirs.rle": "9o!", "config/patterns/notes.txt": "precious"})
    cli("restore my.backup")
    assert Path("art/theirs.rle").exists()
    assert {"4o!", "precious"} <= {file.read_text() for file in Path("config/patterns").iterdir()}


@pytest.mark.parametrize("is_a_link", [False, True])
def test_a_folder_elsewhere_is_left_whole_and_the_undo_returns_to_it(cli, two_walls, is_a_link):
    art = Path("config/patterns").rename("art").absolute()
    if is_a_link:
        Path("config/patterns").symlink_to(art)
    else:
        CONFIG.write_text(f'patterns_folder = "{art}"\n{CONFIG.read_text()}')
    before = {file: file.read_text() for file in art.iterdir()}
    undo = undo_file(cli("restore my.backup"))
    assert facts(wall()) == two_walls[0]
    assert {file: file.read_text() for file in art.iterdir()} == before
    cli(["restore", undo])
    assert Sources(None, {}).patterns_folder.resolve() == art


def test_patterns_that_cannot_be_moved_stay_where_the_wall_finds_them(cli, two_walls):
    shutil.rmtree("config/patterns")
    write({"config/art/x.rle": "o!", "config/patterns": "a file in the way"})
    CONFIG.write_text('patterns_folder = "art"')
    cli("restore my.backup")
    assert facts(wall()) == two_walls[0]


def test_the_login_that_stays_keeps_its_certificate(cli, two_walls, config):
    certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"
    write({"config/patterns/.mqtt-ca.pem": certificate})
    config('mqtt_host = "mqtts://me:secret@here"\nmqtt_ca = "patterns/.mqtt-ca.pem"')
    cli("restore my.backup")
    assert Path(Sources(None, {}).file["mqtt_ca"]).read_text() == certificate


def test_palettes_may_be_written_as_dotted_keys(cli, config):
    config('brightness = 30\n[palettes.sea]\ncolours = ["blue"]')
    wall().stop()
    cli("backup my.backup")
    config('palettes.x.style = "age"\npalettes.x.colours = ["red"]\nbrightness = 20')
    cli("restore my.backup")
    rig = wall()
    assert (list(rig.settings.picture.palettes), rig["brightness"]) == (["sea"], 30)


def test_a_choice_that_the_backups_config_overrules_stays_overruled(cli, two_walls):
    saved = read_state(Path("my.backup"))
    files = saved.files | {"config.toml": b'palette = "fate"'}  # as version 3 could write it
    backup.write_backup(Path("my.backup"), replace(saved, files=files))
    cli("restore my.backup")
    assert wall()["palette"] == "fate"


@pytest.mark.parametrize("fault", ["tik = ", 'palette = "nosuch"', "led_rows = 33"])
def test_a_restore_mends_a_faulty_config_and_its_undo_gives_the_last_good_one(
    cli, two_walls, config, fault
):
    config('web = "127.0.0.1:9"\nmqtt_host = "mqtt://me:secret@here"')
    last_good.keep(Sources(None, {}), {})
    assert "secret" not in Path("state/last-good-config.json").read_text()
    config(fault)
    undo = undo_file(cli("restore my.backup"))
    assert facts(wall()) == two_walls[0]
    assert [file.read_text() for file in Path("config").glob("*faulty*")] == [fault]
    cli(["restore", undo])
    assert Sources(None, {}).file.items() >= {"web": "127.0.0.1:9", "mqtt_host": "here"}.items()


@pytest.mark.parametrize("name", ["wall.db", "old-card.db"])
def test_a_wall_db_from_a_dead_card_is_restored_and_the_config_stays(cli, two_walls, name):
    shutil.copy("state/wall.db", name)
    before = CONFIG.read_text(), os.listdir("config/patterns")
    shutil.rmtree("state")
    cli(["restore", name])
    assert (CONFIG.read_text(), os.listdir("config/patterns")) == before
    assert facts(wall()) == two_walls[1]


def test_a_backup_whose_config_is_damaged_says_so_and_gives_the_rest(cli, two_walls):
    sql("my.backup", "UPDATE files SET value = zeroblob(9) WHERE key = 'config.toml'")
    assert "config.toml is damaged" in cli("restore my.backup")
    rig = wall()
    assert (rig["night"], rig["palette"], facts(rig)[1:6]) == ("clock", "ember", two_walls[0][1:6])


@pytest.mark.parametrize("way", ["folder", "backup"])
def test_what_version_3_saved_opens_whole(cli, way):
    if way == "folder":
        shutil.copytree(VERSION_3, ".", dirs_exist_ok=True)
    else:
        cli(["restore", VERSION_3 / "old.backup"])
    rig, expected = wall(), json.loads((VERSION_3 / "expected.json").read_text())
    snapshot = rig.wall.snapshot()
    assert expected == {
        "generation": rig.board.generation,
        "population": rig.board.population,
        "phase": snapshot.phase if way == "folder" else expected["phase"],
        "settings": {key: rig[key] for key in expected["settings"]},
        "earlier": [board.id for board in snapshot.history.earlier],
        "guide": {apgcode: entry.count for apgcode, entry in snapshot.guide.items()},
        "diary": [entry.id for entry in snapshot.diary],
    }
    assert "mine" in snapshot.stamps


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("missing", "No such file"),
        ("empty", "holds no board"),
        ("notes.txt", "not a backup"),
        ("my.zip", "a zip archive"),
        ("my.gz", "a gzip file"),
        ("state.json", "state.json, stop the wall"),
        ("home.db", "another program's database"),
        ("newer", "from a newer pi-life"),
        ("cut", "is damaged"),
        ("view", "is damaged"),
    ],
)
def test_what_is_no_backup_is_named_and_is_neither_restored_nor_replaced(cli, name, words):
    wall(size="9x9").stop()
    cli("backup my.backup")
    content = Path("my.backup").read_bytes()
    write({"empty": "", "notes.txt": "precious", "state.json": '{"version": 2}'})
    with zipfile.ZipFile("my.zip", "w") as archive:
        archive.write("my.backup")
    copies = {"my.gz": gzip.compress(content), "cut": content[:9000]}
    for copy, its_content in (copies | {"newer": content, "view": content}).items():
        Path(copy).write_bytes(its_content)
    sql("home.db", "CREATE TABLE states (x)")
    sql("newer", "PRAGMA user_version = 99")
    sql("view", "CREATE VIEW extra AS SELECT 1")
    assert words in cli(f"restore {name}", status=2)
    assert not list(Path("state").glob("*.backup"))
    if name not in ("missing", "empty"):
        before = Path(name).read_bytes()
        assert words in cli(f"backup {name}", status=2)
        assert Path(name).read_bytes() == before


def test_a_backup_replaces_only_a_backup_of_the_same_wall(cli):
    assert "nothing to back up" in cli("backup my.backup", status=2)
    wall().stop()
    assert cli("backup my.backup") == cli("backup my.backup")
    assert "elsewhere" in cli("backup state/wall.db", status=2)
    assert "pi-life restore" in cli("patterns my.backup", status=2)
    content = Path("my.backup").read_bytes()
    new_card()
    for _ in ("before the new card's first save", "and after it"):
        assert "restore my.backup" in cli("backup my.backup", status=2)
        wall().stop()
    assert Path("my.backup").read_bytes() == content


def test_a_backup_goes_through_a_link(cli):
    wall().stop()
    Path("link").symlink_to("target")
    cli("backup link")
    assert Path("link").is_symlink()
    assert read_state(Path("target")).boards


@pytest.mark.parametrize(
    "line", ["backup x", "restore x", "remote", "boards", "sightings", "record x.png --board wall"]
)
def test_where_the_service_has_the_wall_a_user_with_none_is_told_to_use_sudo(
    cli, on_a_pi, monkeypatch, tmp_path, line
):
    on_a_pi("4", {SERVICE_UNIT.lstrip("/"): ""})
    monkeypatch.delenv("STATE_DIRECTORY")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["/opt/pi-life/bin/pi-life", *line.split()])
    assert f"Use: sudo pi-life {line}\n" in cli(line, status=2)
    wall(controls=False).stop()
    assert "sudo" not in cli("boards")


def test_the_printed_hints_work_as_typed(cli, two_walls, monkeypatch):
    hints = [re.search(r"back: (.*)", cli("boards"))[1]]
    hints += re.findall(r"undo this: (.*)", cli("restore my.backup"))
    environment = {key: text for key, text in os.environ.items() if "_DIRECTORY" not in key}
    for hint in reversed(hints):
        subprocess.run(hint, shell=True, check=True, env=environment, cwd="/")
    assert wall().wait(2)["rule"] == "highlife"
    monkeypatch.setattr(
        "pi_life.system.command_line._SERVICE_STATE_FOLDER", Path("state").resolve()
    )
    assert "back: sudo pi-life boards --restore " in cli("boards")


@pytest.mark.parametrize("is_writable", [True, False])
def test_the_pages_backup_needs_no_copy_in_memory_and_no_card_to_write_on(monkeypatch, is_writable):
    wall().stop()
    state = read_state(Path("state/wall.db"))
    (board,) = state.boards
    large = structs.replace(board.world, layers=bytes(10**6))
    state = replace(
        state, boards=[structs.replace(board, id=f"{n}", world=large) for n in range(9)]
    )
    if not is_writable:
        monkeypatch.setenv("STATE_DIRECTORY", "/dev/null/state")
    monkeypatch.setattr("tempfile.tempdir", "/nonexistent")
    tracemalloc.start()
    with backup.opened_backup(state) as file:
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak_bytes < 10**6 < 9 * 10**6 < len(file.read())
    assert not list(Path("state").glob(".*"))


def test_a_config_that_is_a_device_is_never_replaced(cli, two_walls):
    Path("dev").mkdir()
    try:
        os.mknod("dev/null", stat.S_IFCHR | 0o666, os.stat(os.devnull).st_rdev)
        Path("dev/null").read_bytes()
    except PermissionError:
        pytest.skip("no device can be made here")
    assert "not a regular file" in cli("restore my.backup --config dev/null", status=2)
    assert (os.listdir("dev"), Path("dev/null").is_char_device()) == (["null"], True)
