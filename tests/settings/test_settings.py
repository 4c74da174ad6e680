import datetime
import json
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.settings.check import DEFAULTS, SETTINGS, checked, live_change
from pi_life.settings.forms import tidy_time
from pi_life.settings.precedence import Sources

SAMPLE = """\
# Mine
tick = 1
palette = "sea"
size = "40x30"
stamps = ["glider", "acorn"]
night_start = 21:30:00
led_gpio_mapping = "adafruit-hat"
mqtt_user = "wall"

[palettes.sea]
style = "age"
colours = ["#d8fff4", "#0b4a70"]
"""


def settings(**flags):
    return Sources(None, flags).settings


def test_a_flag_beats_the_file_and_the_file_the_default(config):
    config(SAMPLE)
    found = settings(tick="0.5")
    assert (found.life.tick, found.picture.palette, found.life.edges) == (0.5, "sea", "wrap")


def test_a_file_saved_on_windows_and_typed_loosely(config):
    config(SAMPLE)
    clean = settings()
    loose = SAMPLE.replace('"adafruit-hat"', '" Adafruit-HAT"').replace('e = "sea"', 'e = "SEA"')
    config(loose.replace("\n", "  \r\n\r\n").encode("utf-8-sig"))
    assert settings() == clean


def test_the_printed_config_reads_back_and_holds_every_setting(config, cli):
    config(SAMPLE)
    expected = settings(brightness="40", rule="highlife")
    text = cli("config --brightness 40 --rule highlife")
    config(text)
    assert settings() == expected
    assert all(f"{name} =" in text for name in SETTINGS if name != "palettes")


def test_the_defaults_print_as_comments_that_are_right(config, cli):
    lines = cli("config").splitlines()
    assert tomllib.loads("\n".join(lines)) == {}
    defaults = settings()
    config("\n".join(line[2:] for line in lines if line[2:].partition(" = ")[0] in SETTINGS))
    assert settings() == defaults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tik = 1", "tik: there is no such setting. Did you mean 'tick'?"),
        ("TICK = 1", "Did you mean 'tick'?"),
        ("led-rows = 64", "Did you mean 'led_rows'?"),
        ("tick = 0", "tick: 0 is not allowed. Give a number from 0.001 to 600."),
        ("tick = nan", "tick: nan is not allowed"),
        ('tick = "1"', "tick: '1' is not allowed. Give a number from 0.001 to 600, without quotes"),
        ("brightness = true", "Give a whole number from 0 to 100."),
        ('edges = "warp"', "Give one of wrap, dead. Did you mean 'wrap'?"),
        (
            'palette = "amber"',
            "Give one of mist, fate, ember, lineage, aurora. Did you mean 'ember'?",
        ),
        ("palette = ember", 'any text in "straight quotes"'),
        ("fit = True", "fit: Invalid value (at end of document). Give true or false"),
        ('rule = "B0/S"', "strobe"),
        ('size = "2000x2000"', "at most 1,048,576"),
        ('background = "blurple"', "background: 'blurple' is not allowed"),
        ('night = "sun"', "night: 'sun' needs latitude and longitude."),
        ('night_end = "dawn"', 'Give a time such as "22:00" or "10pm".'),
        ("night_start = 10", 'morning or evening. Give "10am" or "10pm"'),
        ("night_start = 22.30", "minutes or a share of an hour"),
        ('night_end = "13am"', "not in the morning"),
        ('night_end = "24:01"', "The day ends at 24:00"),
        ('night_end = "22-07"', "Give a time"),
        ("night_end = true", "Give a time"),
        ('led_panel_type = "FM6124"', "leave it unset"),
        ("led_no_busy_waiting = true", "binding lacks"),
        ('led_pixel_mapper = "Remap:64,32|0,0q"', "way up"),
        ('stamps = ["glidr"]', "stamps: There is no pattern or file called 'glidr'. Did you mean"),
        ("stamps = []", "at least one"),
        ('stamp = "blok"', "Did you mean 'block'?"),
        ('web = "8080"', "Give HOST:PORT"),
        ("led_rows = 33", "an even number"),
        ('night = "clock"\nnight_end = "22:00"', "night_end: night would start and end at 22:00"),
        ('knob_modes = ["sped"]', "any of speed, brightness"),
        ("half_step = true\nquarter_step = true", "contradicts half_step"),
        ("size = 64", 'Give text in quotes, as in "64x32".'),
        ('led_pixel_mapper = "Rotate:45"', "Rotate:90"),
        (
            '[palettes.x]\ncolors = ["red"]',
            "palettes.x: 'colors' is unknown. Did you mean 'colours'",
        ),
        ('[palettes.x]\ncolours = ["red"]\nstyle = "fate"', "takes 4 colours"),
        ('[palettes.x]\ncolours = ["reed"]', "'reed' is not a colour"),
        ('"\\u001b[2J" = 1', "?[2J: there is no such setting"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("seed = " + "9" * 5000, "a number is too long"),
        ('patterns_folder = "a\\u0000b"', "control character"),
        ("[panel]\nled_rows = 64", "only [palettes.NAME] is a heading"),
        ('[palettes.x]\ncolours = ["red"]\ntick = 1', "Move 'tick' above"),
        ("#" * 300_000, "too large"),
        ("tick = 1".encode("utf-16"), "Save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_names_the_file_the_key_and_what_is_allowed(config, cli, text, message):
    path = config(text)
    output = cli("config", status=2)
    assert f"{path}: " in output
    assert message.replace("end of document", "line 1, column 7") in output


def test_flags_as_people_type_them(cli):
    text = cli(["--tick", ".5", "--latitude=+51.5", "config", "--stamp", "Gosper Glider Gun"])
    assert tomllib.loads(text) == {"tick": 0.5, "latitude": 51.5, "stamp": "gosper-glider-gun"}


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        ("22:00", ["10pm", "10 PM", "10 p.m.", "10:00\u202fpm", "22", "22h", "2200", "22 Uhr", 22]),
        ("22:30", ["22.30", "22h30", "22,30", "2230", "10.30pm", "1030p", "22:30:00", 2230]),
        ("00:00", ["24:00", "12am", "12:00 AM", "midnight", "12 midnight", "0", "2400", 24, 0]),
        ("00:30", ["12:30am", "0:30", "0030"]),
        ("12:00", ["12pm", "Noon", "12:00"]),
        ("07:05", ["7:05", "705", "0705", "7.05 am", "7 05"]),
    ],
)
def test_times_as_people_write_them(config, meant, spellings):
    for spelling in spellings:
        config(f"night_start = {json.dumps(spelling)}")
        assert settings().night.night_start == meant, spelling
        assert settings(night_end=str(spelling)).night.night_end == meant
        assert live_change({"night_end": spelling}, settings(), ()) == {"night_end": meant}


@given(st.integers(0, 23), st.integers(0, 59))
def test_any_time_on_either_clock(hour, minute):
    time = datetime.time(hour, minute)
    for form in ("%I:%M %p", "%-I.%M%p", "%H%M", "%-Hh%M"):
        assert tidy_time(time.strftime(form)) == time.strftime("%H:%M")


def test_panel_flags_as_the_drivers_samples_take_them(cli):
    flags = "-r 16 -c2 -P 1 -p 9 -b 50 -m adafruit-hat --led-no-hardware-pulse 1 --led-panel-type="
    expected = {
        "led_rows": 16,
        "led_chain": 2,
        "led_pwm_bits": 9,
        "led_brightness": 50,
        "led_gpio_mapping": "adafruit-hat",
        "led_no_hardware_pulse": True,
    }
    for line in (f"config {flags}", f"{flags} config", f"config {flags.replace('e 1', 'e=True')}"):
        assert tomllib.loads(cli(line)) == expected
    assert tomllib.loads(cli("--led-no-hardware-pulse config")) == {"led_no_hardware_pulse": True}
    assert "take even '0' as yes" in cli("config --led-no-hardware-pulse 0", status=2)
    assert "binding lacks" in cli("--led-no-busy-waiting", status=2)


@pytest.mark.parametrize(
    "mapper",
    ["Remap:100,32|-8,0n|56,0n", "Rotate", "Rotate:+450", "U-mapper; Mirror:", "StackToRow:Z,F"],
)
def test_the_drivers_mappers_are_taken(cli, standin, mapper):
    cli(["--display=matrix", "--ticks=0", "--led-chain=2", f"--led-pixel-mapper={mapper}"])
    assert standin.started[0]["pixel_mapper_config"] == mapper.replace(" ", "").rstrip(":").encode()


def test_a_bad_flag_is_named_as_a_flag(cli):
    assert "--led-rows: '7' is not allowed" in cli("run --led-rows 7", status=2)
    assert "missing.toml: No such file" in cli("run --config missing.toml", status=2)


@pytest.mark.parametrize("password", ['"sesame"', "sesame", '["sesame"]', '"sesame'])
def test_the_password_is_never_printed(config, cli, password):
    config(f'mqtt_user = "wall"\nmqtt_password = {password}\n')
    assert "sesame" not in cli("config", status=0 if password == '"sesame"' else 2)


def test_files_in_the_config_are_found_beside_it(config, cli):
    config('pattern = "mine.rle"').with_name("mine.rle").write_text("3o!")
    cli("record out.rle --ticks 1")
    assert "3 cells" in cli("patterns out.rle")


def test_little_is_loaded_before_the_command_is_known():
    code = "import sys, pi_life.cli; print(*(m for m in sys.modules if m.startswith('pi_life')))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert sorted(loaded) == ["pi_life", "pi_life.cli", "pi_life.errors"]


@pytest.mark.parametrize(
    ("given", "parts"),
    [
        ("ha.local", ("ha.local", None, None, None, False)),
        ("ha.local:1884", ("ha.local", 1884, None, None, False)),
        ("fd00::9", ("fd00::9", None, None, None, False)),
        (" TCP://[fd00::9]:1884/ ", ("fd00::9", 1884, None, None, False)),
        ("mqtts://me@ha.local", ("ha.local", None, "me", None, True)),
        ("mqtt://me:p@ss/w#r:d%21@ha.local:1", ("ha.local", 1, "me", "p@ss/w#r:d!", False)),
    ],
)
def test_a_broker_is_taken_as_people_write_it(given, parts):
    settings = DEFAULTS.changed(checked({"mqtt_host": given}))
    keys = "mqtt_host", "mqtt_port", "mqtt_user", "mqtt_password", "mqtt_tls"
    assert tuple(map(settings.value, keys)) == parts


@pytest.mark.parametrize(
    "line",
    [
        'mqtt_host = "ws://me:sesame@ha.local"',
        'mqtt_host = "me:sesame"',
        'mqtt_host = "mqtt+ssl://me:sesame@ha.local"',
        'mqtt_host = "mqtt:/me:sesame@ha.local"',
        'mqtt_host = "mqtt://me:sesame@ha.local:99999"',
        'mqtt_host = "mqtt://me:sesame%00@ha.local"',
        'mqtt_host = "mqtt://me:sesame@ha.local"\nmqtt_password = "other"',
        'mqtt_host = ["me:sesame"]',
        "mqtt_host = mqtt://me:sesame@ha.local",
        'mqtt_port = "mqtt://me:sesame@ha.local"',
        'wled_host = "http://me:sesame@wled.local"',
    ],
)
def test_a_refusal_never_shows_a_password(cli, config, line):
    config(line)
    refusal = cli("config", status=2)
    assert line.partition(" ")[0] in refusal
    assert "sesame" not in refusal
