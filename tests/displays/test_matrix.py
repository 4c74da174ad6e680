import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from gpiozero import Device

from pi_life.cli import devices
from pi_life.displays.curve import driver_curve, duty
from pi_life.displays.hub75 import matrix, preflight
from pi_life.errors import DeviceError, InputError
from pi_life.settings.model import PanelSettings
from pi_life.system.machine import Machine
from support import PI_LIFE

RUN = "run --display matrix --tick 0.001 --ticks 2"


def test_from_pin_edges_to_pixels(cli, standin):
    """Click to 'across', turn five detents, touch: the block shows five cells to the right."""
    shown = []

    def owner(picture):
        pin = Device.pin_factory.pin
        shown.append(picture)
        if len(shown) == 1:
            for _ in range(4):
                pin(21).drive_low(), pin(21).drive_high()
            for _ in range(5):
                pin(16).drive_low(), pin(26).drive_low(), pin(16).drive_high(), pin(26).drive_high()
            pin(19).drive_high(), pin(19).drive_low()
        elif len(shown) == 2:
            signal.raise_signal(signal.SIGTERM)

    standin.on_swap.append(owner)
    cli("run --display matrix --density 0 --stamps block --paused")
    assert not shown[0].any()
    lit = np.argwhere(shown[1][10:].min(axis=2) > 140) + np.array([10, 0])  # below the icon
    assert lit.tolist() == [[15, 36], [15, 37], [16, 36], [16, 37]]
    assert not shown[-1].any()


def test_the_demos_flags_reach_the_driver_and_the_board_fills_the_canvas(cli, standin):
    shown = []
    standin.on_swap.append(shown.append)
    cli(f"{RUN} --led-chain=4 --led-pixel-mapper U-mapper;Rotate:90 --led-slowdown-gpio 4 "
        "--led-gpio-mapping adafruit-hat --led-no-hardware-pulse --seeding uniform")  # fmt: skip
    (options,) = standin.started
    assert options["hardware_mapping"] == b"adafruit-hat"
    assert (options["gpio_slowdown"], options["disable_hardware_pulsing"]) == (4, 1)
    assert shown[0].shape == (128, 64, 3)
    assert shown[-2][-1].any()
    assert not shown[-1].any()


def test_the_driver_is_given_its_brightness_and_leaves_the_drop_of_root_to_us(cli, standin):
    cli(f"{RUN} --led-brightness 40 --led-pwm-bits 9")
    (options,) = standin.started
    assert (options["brightness"], options["pwm_bits"], options["drop_privileges"]) == (40, 9, 0)


@pytest.mark.parametrize("system_pillow", [False, True])
def test_the_quick_path_is_only_for_the_systems_pillow(cli, standin, monkeypatch, system_pillow):
    unsafe = []
    monkeypatch.setattr(matrix, "_SYSTEM_PILLOW", system_pillow)
    monkeypatch.setattr(standin.RGBMatrix, "SetImage", lambda *_: None)
    monkeypatch.setattr(standin.FrameCanvas, "SetImage", lambda *_, **o: unsafe.append(o["unsafe"]))
    cli(RUN)
    assert set(unsafe) == {system_pillow}


@pytest.mark.parametrize(("flag", "drops"), [("", [1]), ("--led-no-drop-privs", [])])
def test_root_is_dropped_once_the_panel_is_open(cli, standin, monkeypatch, flag, drops):
    panels_open = []
    monkeypatch.setattr(devices, "drop_root", lambda *_: panels_open.append(len(standin.started)))
    cli(f"{RUN} {flag}")
    assert panels_open == drops


@pytest.mark.parametrize(
    ("bits", "brightness", "first_lit", "second_level_from", "levels", "full"),
    [  # read back from the driver's own bit planes
        (11, 100, 1, 2, 254, 2047),
        (11, 50, 2, 4, 215, 377),
        (11, 25, 3, 7, 91, 90),
        (11, 10, 6, 17, 24, 23),
        (11, 5, 12, 34, 12, 11),
        (11, 1, 57, 169, 3, 2),
        (8, 100, 9, 18, 174, 2040),
        (8, 50, 17, 35, 48, 376),
        (8, 10, 85, 175, 3, 16),
        (7, 100, 18, 33, 123, 2032),
        (7, 50, 35, 66, 24, 368),
        (7, 10, 175, 256, 2, 16),
    ],
)
def test_the_luminance_curve(bits, brightness, first_lit, second_level_from, levels, full):
    duties = [duty(value, brightness, bits) for value in range(256)]
    assert driver_curve(brightness, bits).first_lit == first_lit
    assert duties.count(duties[first_lit]) == second_level_from - first_lit
    assert (len(set(duties)), duties[-1]) == (levels, full)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--led-gpio-mapping compute-module", "Give one of regular"),
        ("--led-gpio-mapping adafruit-hat --led-parallel 2", "has one chain"),
        ("--led-gpio-mapping classic --led-rows 64", "no E line"),
        ("--led-brightness 0", "from 1 to 100"),
        ("--led-brightness 5 --led-pwm-bits 7", "lights nothing"),
        ("--led-rgb-sequence RGG", "once each"),
        ("--led-pixel-mapper U-mapper", "even number"),
        ("--led-pixel-mapper Remap:64,32|0,0n|9,0s", "Remap places 2 panels"),
        ("--led-rp1-pio 1", "the installed driver has no option 'rp1_pio'"),
        ("--pin-a 17", "Free pins: 2, 3"),
    ],
)
def test_what_would_crash_the_driver_never_reaches_it(cli, standin, flags, message):
    assert message in cli(f"{RUN} {flags}", status=2)
    assert not standin.started


def test_a_driver_that_does_not_start_is_a_message_and_no_crash(standin, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "no-device")
    result = subprocess.run([*PI_LIFE, *RUN.split()], capture_output=True, text=True)
    assert result.returncode == 1
    assert "The panel driver did not start" in result.stderr
    assert "Traceback" not in result.stderr


def test_off_a_pi_only_a_stand_in_with_mock_pins_may_start(cli, standin, monkeypatch):
    monkeypatch.setattr(standin, "__file__", "rgbmatrix/core.cpython-311-x86_64-linux-gnu.so")
    assert "not a Raspberry Pi" in cli(RUN, status=2)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    monkeypatch.setattr(standin, "__file__", "rgbmatrix.py")
    assert "not a Raspberry Pi" in cli(RUN, status=2)
    assert not standin.started


def test_a_missing_driver_is_named_with_its_page(cli, standin, monkeypatch):
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    assert preflight.DRIVER_PAGE in cli(RUN, status=2)


@pytest.mark.parametrize(
    ("model", "files", "settings", "fault"),
    [
        ("4 Model B", {"dev/mem": ""}, {}, None),
        ("4 Model B", {"dev/gpiomem": ""}, {"led_no_hardware_pulse": True}, None),
        ("4 Model B", {"dev/mem": "", "proc/modules": "snd_bcm2835 1 0"}, {}, "audio=off"),
        ("3 Model B", {"dev/mem": "", "proc/modules": "snd_bcm2835"},
         {"led_gpio_mapping": "adafruit-hat"}, None),
        ("4 Model B", {"dev/mem": "", "proc/modules": "snd_bcm2835",
                       "etc/modprobe.d/pi-life.conf": ""}, {}, "next boot, so reboot"),
        ("4 Model B", {"dev/mem": ""}, {"led_slowdown_gpio": 11}, "10 at most"),
        ("5 Model B", {"dev/mem": ""}, {"led_rp1_rio": 1, "led_gpio_mapping": "regular-pi1"},
         "lights nothing"),
        ("5 Model B", {"dev/mem": ""}, {"led_rp1_rio": 1}, None),
        ("5 Model B", {"dev/pio0": ""}, {"led_row_addr_type": 1}, "only led_row_addr_type 0 or 2"),
    ],
)  # fmt: skip
def test_the_pi_is_checked_first(standin, pi, model, files, settings, fault):
    machine = pi(model, files)
    if fault is None:
        assert preflight.checked_driver(PanelSettings(**settings), machine) is standin
    else:
        with pytest.raises(InputError, match=fault):
            preflight.checked_driver(PanelSettings(**settings), machine)


def test_a_newer_driver_is_free_of_the_older_limits(standin, pi, monkeypatch):
    monkeypatch.setattr(standin, "RGBMatrixOptions", standin.NewerOptions)
    settings = PanelSettings(led_row_addr_type=5, led_slowdown_gpio=60)
    driver = preflight.checked_driver(settings, pi("5 Model B", {"dev/gpiomem0": ""}))
    matrix.Matrix(driver, settings).close()


def test_an_absent_device_is_worth_another_try_and_a_forbidden_one_is_not(standin, pi, monkeypatch):
    with pytest.raises(DeviceError, match=r"no /dev/pio0.*firmware"):
        preflight.checked_driver(PanelSettings(), pi("5 Model B", {"dev/mem": ""}))
    monkeypatch.setattr(Machine, "may_write", lambda *_: False)
    with pytest.raises(InputError, match=r"/dev/pio0\. Join the group gpio"):
        preflight.checked_driver(PanelSettings(), pi("5 Model B", {"dev/pio0": ""}))
    with pytest.raises(InputError, match=r"/dev/mem\. Run it with sudo"):
        preflight.checked_driver(PanelSettings(), pi("4 Model B", {}))


def test_unasked_a_pi_with_the_driver_takes_the_matrix_and_only_once(cli, standin, on_a_pi):
    machine = on_a_pi("Zero 2 W", {"dev/mem": ""})
    cli("--tick 0.001 --ticks 1")
    assert standin.started
    with machine.claim("panel"):
        assert "Another pi-life has the panel" in cli("run", status=1)


@pytest.mark.parametrize(
    ("trouble", "why"),
    [("--led-parallel 3", "the panels take all the pins"), ("", "python3-lgpio")],
)
def test_with_no_controls_the_wall_runs_and_says_why(cli, standin, monkeypatch, trouble, why):
    monkeypatch.setitem(sys.modules, "pi_life.controls.gpio", None)
    assert cli(f"{RUN} {trouble}").count(why) == 1
    assert standin.started


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_as_a_service_it_reports_in_even_when_dark_and_stops_cleanly(standin, tmp_path, stop):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name := f"\0pi-life-test-{os.getpid()}")
        systemd.settimeout(60)
        service = {"NOTIFY_SOCKET": "@" + name[1:], "WATCHDOG_USEC": "30000"}
        environment = os.environ | service | {"STANDIN_PICTURE": "panel.npy"}
        command = [*PI_LIFE, "run", "--display", "matrix", "--paused", "--background=red"]
        with subprocess.Popen(command, env=environment) as wall:
            heard = [systemd.recv(99) for _ in range(3)]
            lit = np.load("panel.npy").any()
            wall.send_signal(stop)
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    assert (lit, np.load("panel.npy").any(), wall.returncode) == (True, False, 0)
    assert (tmp_path / "state" / "wall.db").exists()
