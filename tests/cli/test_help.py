import re

import pytest

from pi_life.settings.check import SETTINGS

ALL_FLAGS = {s.flag.partition("/")[0] for s in SETTINGS.values() if s.info.flag is not None}


def listed_flags(text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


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
