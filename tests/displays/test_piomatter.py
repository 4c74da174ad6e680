import contextlib
import importlib
import subprocess
import sys

import numpy as np
import pytest

from pi_life.displays.curve import duty
from pi_life.displays.hub75.piomatter import MODULE, PACKAGE, Piomatter, checked_piomatter
from pi_life.errors import DeviceError, InputError, SettingError
from pi_life.settings.model import PanelSettings
from pi_life.system.machine import Machine
from support import PI_LIFE, Rig

BONNET = {"led_gpio_mapping": "adafruit-hat"}
RUN = "run --display piomatter --led-gpio-mapping adafruit-hat --tick 0.001 --ticks 5"


@pytest.fixture
def driver(standin, monkeypatch):
    module = importlib.import_module(MODULE)
    monkeypatch.setattr(module, "on_swap", [])
    monkeypatch.setattr(module, "started", [])
    return module


@pytest.fixture
def shown(driver):
    pictures = []
    driver.on_swap.append(pictures.append)
    return pictures


def opened(**settings):
    panel = PanelSettings(**BONNET, **settings)
    return contextlib.closing(Piomatter(checked_piomatter(panel, Machine()), panel))


@pytest.mark.parametrize(
    ("flags", "geometry"),
    [  # width, height, address lines, planes, temporal planes
        ("", (64, 32, 4, 10, 0)),
        ("--led-rows 64 --led-pwm-dither-bits 1", (64, 64, 5, 10, 2)),
        ("--led-rows 16 --led-cols 32 --led-pwm-bits 7", (32, 16, 3, 7, 0)),
        ("--led-chain 4 --led-pixel-mapper U-mapper;Rotate:90", (256, 32, 4, 10, 0)),
        ("--led-multiplexing 0 --led-row-addr-type 0 --led-no-hardware-pulse", (64, 32, 4, 10, 0)),
    ],
)
def test_the_board_fills_the_chain_and_a_stop_leaves_it_black(cli, driver, shown, flags, geometry):
    cli(f"{RUN} --seed 1 --seeding uniform {flags}")
    assert [tuple(vars(started).values()) for started in driver.started] == [geometry]
    assert not np.any(shown[-4:])


def test_the_wall_reaches_the_panel(shown):
    rig = Rig(display="piomatter", led_pixel_mapper="Rotate:90", **BONNET).wait(1)
    assert rig.board.cells.shape == (64, 32)
    assert np.rot90(shown[-1]).any(axis=2)[rig.board.cells].all()
    rig.stop()


@pytest.mark.parametrize(
    ("chain", "mapper", "shape", "places"),
    [  # where rpi-rgb-led-matrix puts the pixels one down and two in from the top and bottom left
        (1, None, (32, 64), [(1, 2), (30, 2)]),
        (1, "Rotate:90", (64, 32), [(2, 62), (2, 1)]),
        (1, "Rotate:180", (32, 64), [(30, 61), (1, 61)]),
        (1, "Rotate:270", (64, 32), [(29, 1), (29, 62)]),
        (1, "Rotate:-90", (64, 32), [(29, 1), (29, 62)]),
        (1, "Mirror", (32, 64), [(1, 61), (30, 61)]),
        (1, "mirror:v;", (32, 64), [(30, 2), (1, 2)]),
        (4, "U-mapper", (64, 128), [(1, 130), (1, 125)]),
        (4, "U-mapper;Rotate:90", (128, 64), [(2, 254), (2, 129)]),
        (2, "V-mapper", (64, 64), [(1, 2), (30, 66)]),
        (2, "V-mapper:Z", (64, 64), [(30, 61), (30, 66)]),
        (3, "V-mapper:Z", (96, 64), [(1, 2), (30, 130)]),
    ],
)
def test_the_mappers_mean_what_they_do_to_the_other_driver(shown, chain, mapper, shape, places):
    with opened(led_chain=chain, led_pixel_mapper=mapper) as display:
        assert display.shape == shape
        frame = np.zeros((*shape, 3), np.uint8)
        frame[1, 2, 0] = frame[-2, 2, 1] = 255
        display.show(frame, None)
        display.show(np.full_like(frame, 255), None)
    assert [tuple(*np.argwhere(shown[0][..., channel])) for channel in (0, 1)] == places
    assert shown[1].all()


@pytest.mark.parametrize(("sequence", "wires"), [("RBG", [1, 0, 2]), ("gbr", [2, 0, 1])])
def test_each_colour_goes_on_the_wire_that_lights_it(shown, sequence, wires):
    with opened(led_rgb_sequence=sequence) as display:
        display.show(np.full((32, 64, 3), (100, 200, 0), np.uint8), None)
    assert shown[0][0, 0].argsort().argsort().tolist() == wires


@pytest.mark.parametrize(("brightness", "bits"), [(100, 11), (50, 11), (2, 11), (100, 7), (10, 8)])
def test_the_light_is_the_other_drivers_and_the_curve_tells_of_it(driver, shown, brightness, bits):
    with opened(led_brightness=brightness, led_pwm_bits=bits, led_cols=256) as display:
        display.show(np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (32, 256, 3)), None)
    light = driver.started[0].light(shown[0])[0, :, 0]
    least, full = np.unique(driver.started[0].light(np.arange(256)))[[1, -1]]
    other = [duty(value, brightness, bits) / 2047 * full for value in range(256)]
    assert light == pytest.approx(other, rel=0.04, abs=0.6 * least)
    assert display.curve.first_lit == np.flatnonzero(light)[0]
    assert light[display.curve.faintest] > 0


def test_the_dimmest_live_cells_stay_lit(driver, shown):
    rig = Rig(display="piomatter", brightness=1, led_brightness=10, led_pwm_bits=9, **BONNET)
    assert driver.started[0].light(shown[-1]).any(axis=2)[rig.board.cells].all()
    rig.stop()


@pytest.mark.parametrize(
    "flags",
    [  # the first is at fault
        "--led-gpio-mapping regular",
        "--led-gpio-mapping adafruit-hat-pwm",
        "--led-parallel 2",
        "--led-multiplexing 1",
        "--led-row-addr-type 2",
        "--led-panel-type FM6126A",
        "--led-scan-mode 1",
        "--led-inverse",
        "--led-slowdown-gpio 4",
        "--led-pwm-lsb-nanoseconds 130",
        "--led-limit-refresh 100",
        "--led-show-refresh",
        "--led-rp1-rio 1",
        "--led-rp1-pio 0",
        "--led-rows 48",
        "--led-pwm-dither-bits 2 --led-pwm-bits 4",
        "--led-brightness 1",
        "--led-brightness 5 --led-pwm-bits 7",
        "--led-pixel-mapper StackToRow",
        "--led-pixel-mapper U-mapper --led-chain 3",
        "--led-pixel-mapper Rotate:90;U-mapper --led-chain 2",
        "--led-pixel-mapper Rotate:90;V-mapper --led-chain 3",
    ],
)
def test_what_it_cannot_do_is_refused_by_name(cli, driver, flags):
    said = cli(f"{RUN} {flags}", status=2)
    assert f"{flags.split()[0].removeprefix('--')}:" in said.replace("_", "-")
    assert not driver.started


def test_a_check_of_the_config_opens_nothing(cli, config, driver):
    bonnet = 'display = "piomatter"\nled_gpio_mapping = "adafruit-hat"\n'
    config(bonnet)
    assert "in order" in cli("service --check")
    config(f"{bonnet}led_multiplexing = 1")
    assert "led_multiplexing" in cli("service --check", status=2)
    assert not driver.started


@pytest.mark.parametrize(
    ("fault", "message"), [("no-memory", "did not start"), ("transfer", "Connection timed out")]
)
def test_a_failure_in_the_driver_is_a_message(driver, monkeypatch, fault, message):
    monkeypatch.setenv("STANDIN_FAULT", fault)
    result = subprocess.run([*PI_LIFE, *RUN.split()], capture_output=True, text=True)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_off_a_pi_only_a_stand_in_with_mock_pins_may_start(cli, driver, monkeypatch):
    monkeypatch.setattr(driver, "__file__", "_piomatter.cpython-311-aarch64-linux-gnu.so")
    assert "not a Raspberry Pi" in cli(RUN, status=2)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    monkeypatch.setattr(driver, "__file__", f"{MODULE}.py")
    assert "not a Raspberry Pi" in cli(RUN, status=2)
    assert not driver.started


def test_a_missing_driver_is_named_with_its_package(cli, driver, monkeypatch):
    monkeypatch.setitem(sys.modules, MODULE, None)
    assert f"pip install {PACKAGE}" in cli(RUN, status=2)


def test_the_pi_is_checked_first(driver, pi, monkeypatch):
    panel = PanelSettings(**BONNET)
    with pytest.raises(SettingError, match="needs a Pi 5"):
        checked_piomatter(panel, pi("4 Model B", {}))
    with pytest.raises(DeviceError, match="/dev/pio0"):
        checked_piomatter(panel, pi("5 Model B", {}))
    machine = pi("5 Model B", {"dev/pio0": ""})
    assert checked_piomatter(panel, machine) is driver
    monkeypatch.setattr(Machine, "may_write", lambda *_: False)
    with pytest.raises(InputError, match="/dev/pio0"):
        checked_piomatter(panel, machine)
