import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pi_life.settings.check import SETTINGS
from support import PI_LIFE

ALL_FLAGS = {s.flag.partition("/")[0] for s in SETTINGS.values() if s.info.flag is not None}


def listed_flags(text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


ROOT = Path(__file__).parents[2]


def test_help_has_the_everyday_settings_and_ends_with_the_way_to_the_rest(cli):
    text = cli("run --help")
    assert {"--palette", "--tick", "--display", "--web", "--ticks"} <= listed_flags(text)
    assert not {"--led-rows", "--pin-a", "--mqtt-ca"} & listed_flags(text)
    assert len(text.splitlines()) <= 60
    assert "--help-all" in text.splitlines()[-1]


def test_help_has_only_the_settings_that_matter_to_the_command(cli):
    assert "--palette" in listed_flags(cli("record --help"))
    assert "--web" not in listed_flags(cli("record --help"))
    assert not listed_flags(cli("boards --help")) & ALL_FLAGS


@pytest.mark.parametrize("command", ["", "run", "record", "doctor"])
def test_help_all_has_every_flag(cli, command):
    assert listed_flags(cli(f"{command} --help-all")) >= ALL_FLAGS


def test_a_flag_that_help_leaves_out_works(cli):
    assert "\nled_rows = 64\n" in cli("config --led-rows 64")


@pytest.mark.parametrize(
    "line", ["{}", "run {}", "run --mqtt-ca {}", "doctor --pattern={}", "restore {}", "--config {}"]
)
@pytest.mark.parametrize("url", ["mqtt://me:hunter2@host:1883", "me:hunter2@host"])
def test_a_password_in_the_wrong_place_on_the_command_line_is_not_repeated(cli, line, url):
    said = cli(line.format(url), status=2)
    assert "me:***@host" in said and "hunter2" not in said


@pytest.mark.parametrize(
    "line", ['mqtt_ca = "{}"', 'stamps = ["{}"]', 'palette = "{}"', 'tick = "{}"']
)
def test_a_password_in_the_wrong_place_in_the_config_is_not_repeated(cli, config, line):
    config(line.format("mqtts://me:hunter2@host"))
    assert "hunter2" not in cli("config", status=2) + cli("doctor", status=1)


@pytest.mark.parametrize("command", ["remote", "patterns"])
def test_a_latin_1_terminal_gets_no_traceback(config, command):
    folder = config("").with_name("patterns")
    folder.mkdir()
    (folder / "планер.rle").write_text("3o!")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    said = subprocess.check_output([*PI_LIFE, command], env=environment)
    assert (b"\x1b[7m" if command == "remote" else b"??????") in said


def test_make_rebuilds_an_environment_that_has_lost_its_python(tool):
    shutil.copy(ROOT / "Makefile", ".")
    Path("pyproject.toml").touch()
    Path(".venv/bin").mkdir(parents=True)
    Path(".venv/.has-product").touch()
    assert b"venv --clear" in subprocess.check_output([tool("make"), "--dry-run", "run"])
    Path(".venv/bin/python").write_text("#!/bin/sh\necho ok")
    Path(".venv/bin/python").chmod(0o755)
    assert b"venv " not in subprocess.check_output([tool("make"), "--dry-run", "run"])


def test_the_installed_command_says_what_to_do_once_its_python_has_gone():
    script = (ROOT / "systemd/pi-life").read_text().replace("/opt/pi-life", "gone")
    result = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
    assert (result.returncode, "run the installer again" in result.stderr) == (2, True)
