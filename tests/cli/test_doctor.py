import gc
import os
import signal
import sys
import threading
from types import SimpleNamespace

import click
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from pi_life.cli import devices
from pi_life.cli.checks import examine
from pi_life.displays.curve import SCREEN, driver_curve
from pi_life.displays.hub75.arrangement import wall_shape
from pi_life.displays.testcard import card
from pi_life.errors import DeviceError
from pi_life.grid import size_text
from pi_life.system.machine import Machine
from support import Rig, settings_with

HEALTHY = {
    "dev/mem": "",
    "dev/gpiochip11": "",
    "sys/devices/system/cpu/present": "0-3",
    "sys/devices/system/cpu/isolated": "3",
    "boot/firmware/config.txt": "#dtparam=spi=on\ndtparam=i2c_arm=on\n[pi5]\ndtoverlay=w1-gpio\n",
}
BOOT = "boot/firmware/config.txt"


@pytest.fixture
def troubles(standin, pi, tmp_path, monkeypatch):
    def find(files, throttled="0x0", model="4 Model B", display="matrix", **settings):
        vcgencmd = tmp_path / "vcgencmd"
        vcgencmd.write_text(f"#!/bin/sh\necho throttled={throttled}\n")
        vcgencmd.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        findings = examine(settings_with(display=display, **settings), pi(model, HEALTHY | files))
        return " ".join(text for verdict, text in findings if verdict != "ok")

    return find


def test_a_healthy_pi(troubles):
    assert troubles({}) == ""
    assert troubles({BOOT: "dtoverlay=vc4-kms-v3d\ndtoverlay=dwc2,dr_mode=host"}) == ""
    assert troubles({BOOT: "dtparam=spi=on\ndtparam=spi=off\nenable_uart=1"}) == ""
    assert troubles({BOOT: "dtparam=uart0=on"}, led_rows=64) == ""  # a Pi 4's is Bluetooth's


@pytest.mark.parametrize(
    ("files", "settings", "trouble"),
    [
        ({"proc/modules": "snd_bcm2835 24576 1"}, {}, "snd_bcm2835 is loaded"),
        ({BOOT: "[pi4]\r\ndtoverlay=w1-gpio\r\n"}, {}, "1-wire is on, and takes GPIO 4"),
        ({BOOT: "dtoverlay=w1-gpio,gpiopin=19"}, {}, "GPIO 19 (touch pad)"),
        ({BOOT: "dtparam=audio=off,spi=on # mine"}, {}, "SPI is on"),
        ({}, {"pin_a": 2}, "I2C is on, and takes GPIO 2 (knob A"),
        ({BOOT: "enable_uart=1"}, {"led_rows": 64}, "UART is on, and takes GPIO 15 (panel E)"),
        ({BOOT: "dtparam=uart0=on"}, {"led_rows": 64, "model": "5 Model B"}, "takes GPIO 15"),
        ({BOOT: "dtoverlay=uart0-pi5"}, {"led_rows": 64, "model": "5 Model B"}, "takes GPIO 15"),
        ({BOOT: "dtoverlay=spi0-1cs"}, {}, "SPI is on"),
        ({BOOT: "dtoverlay=gpio-ir,gpio_pin=18\ndtparam=i2s=on"}, {}, "turns on gpio-ir, i2s."),
        ({}, {"led_rp1_pio": 1}, "no option 'rp1_pio'"),
        ({"sys/devices/system/cpu/isolated": "\n"}, {}, "isolcpus=3"),
        ({}, {"throttled": "0x50000"}, "Under-voltage, since boot"),
    ],
)
def test_each_trouble_is_found(troubles, files, settings, trouble):
    assert trouble in troubles(files, **settings)


@pytest.mark.parametrize(
    ("model", "headings"),
    [
        ("4 Model B", {"pi4"}),
        ("400", {"pi4", "pi400"}),
        ("Compute Module 4", {"pi4", "cm4"}),
        ("Compute Module 5", {"pi5", "cm5"}),
        ("Zero 2 W", {"pi02"}),
    ],
)
def test_a_section_of_config_txt_applies_to_the_models_that_it_names(troubles, model, headings):
    for heading in ["pi02", "pi3", "pi4", "pi400", "pi5", "cm4", "cm5"]:
        found = troubles({BOOT: f"[{heading}]\ndtparam=spi=on"}, model=model)
        assert ("SPI is on" in found) == (heading in headings)


@pytest.mark.parametrize("display", ["window", "terminal"])
def test_a_display_with_no_panel_has_only_the_controls_troubles(troubles, monkeypatch, display):
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    files = {"proc/modules": "snd_bcm2835 1\nw1_gpio 1", "sys/devices/system/cpu/isolated": ""}
    assert troubles(files, display=display) == ""
    assert "I2C is on" in troubles(files, pin_a=2, display=display)


def test_piomatter_is_examined_in_place_of_the_other_driver(troubles, monkeypatch):
    def refuse(panel, machine):
        raise DeviceError("There is no /dev/pio0.")

    piomatter = SimpleNamespace(checked_piomatter=refuse)
    monkeypatch.setitem(sys.modules, "pi_life.displays.hub75.piomatter", piomatter)
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    files = {"proc/modules": "snd_bcm2835 1", "sys/devices/system/cpu/isolated": ""}
    assert troubles(files, display="piomatter") == "There is no /dev/pio0."


def test_absent_devices_are_told_from_forbidden_ones(standin, pi, troubles, monkeypatch):
    refuse_pins(monkeypatch, "'can not open gpiochip'")
    findings = examine(settings_with(display="matrix"), pi("5 Model B", {}))
    report = " ".join(text for _, text in findings)
    assert "no /dev/pio0" in report
    assert "no /dev/gpiochip" in report
    monkeypatch.setattr(Machine, "may_write", lambda *_: False)
    assert "may not write to /dev/mem" in troubles({})
    assert "sudo adduser $USER gpio" in troubles({})


def refuse_pins(monkeypatch, complaint):
    """In lgpio's words, and at the last pin, so that the others must be let go again."""

    def pin(factory, name, opener=MockFactory.pin):
        if name == 19:
            raise Exception(complaint)
        return opener(factory, name)

    monkeypatch.setattr(MockFactory, "pin", pin)


def test_the_doctor_opens_the_pins_as_the_wall_does(troubles, monkeypatch):
    refuse_pins(monkeypatch, "'GPIO busy'")
    assert "holds one of GPIO 16, 26, 21, 19. Stop it: 'sudo gpioinfo'" in troubles({})
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert "sudo apt install python3-lgpio" in troubles({})


def test_the_wall_tries_the_pins_again_and_the_doctor_knows_when_it_has_them(
    cli, on_a_pi, monkeypatch, request
):
    on_a_pi("4 Model B", HEALTHY)
    monkeypatch.setattr(devices, "_TRY_THE_PINS_SECONDS", 0.01)
    gc.disable()  # a wall freezes the garbage of its start, so none may hold a pin
    request.addfinalizer(gc.enable)
    with monkeypatch.context() as patch:
        refuse_pins(patch, "'GPIO busy'")
        rig = Rig(density=0, gardener=False)
        (trying,) = (thread for thread in threading.enumerate() if thread.name == "pins")
    trying.join(10)
    Device.pin_factory.pin(19).drive_high()
    assert rig.wait(0.1).board.population
    assert "The running wall has the pins" in cli("doctor")
    assert "sudo systemctl stop pi-life" in cli("doctor --controls", status=1)
    rig.stop()
    assert "The pins of the knob and the pad open" in cli("doctor")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('pattern = "long.rle"', "does not fit the board, which is 64x32"),
        ('stamps = ["long.rle"]', "does not fit the board, which is 64x32"),
        ('pattern = "long.rle"\nled_chain = 2\nled_pixel_mapper = "U-mapper"', "which is 64x64"),
        ('pattern = "long.rle"\nled_chain = 2', None),
        ('pattern = "long.rle"\nsize = "128x32"', "which is 64x32"),
    ],
)
def test_a_reload_the_doctor_and_a_start_agree(cli, standin, config, text, fault):
    config(text).with_name("long.rle").write_text("100o!")
    for line, status in [("service --check", 2), ("doctor", 1), ("--display matrix --ticks 0", 2)]:
        assert (fault or "") in " ".join(cli(line, status if fault else 0).split())


def test_a_reload_knows_that_a_user_is_missing(cli, standin, config):
    config('led_drop_priv_user = "no-such-user"')
    assert "no such user" in cli("service --check", status=2)


@pytest.mark.parametrize(
    ("mapper", "parallel", "size"),
    [
        ("Rotate:90", 1, "32x256"),
        ("Rotate:180;Mirror:H", 1, "256x32"),
        ("U-mapper;Rotate:-90", 1, "64x128"),
        ("V-mapper:Z", 1, "64x128"),
        ("V-mapper", 2, "128x128"),
        ("StackToRow", 2, "512x32"),
        ("Remap:100,70|0,0n|64,0n|0,32n|64,32n", 1, "100x70"),
    ],
)
def test_the_size_of_a_wall_is_known_without_the_driver(mapper, parallel, size):
    panel = settings_with(led_chain=4, led_parallel=parallel, led_pixel_mapper=mapper).panel
    assert size_text(wall_shape(panel)) == size


def test_a_desktop_needs_no_driver(cli):
    assert "fault" not in cli("doctor").split()


def test_the_report_has_the_wiring_with_header_pins(cli, standin):
    rows = [line.split() for line in cli("doctor --led-gpio-mapping adafruit-hat").splitlines()]
    assert ["panel", "OE", "4", "7"] in rows
    assert ["touch", "pad", "19", "35", "#19"] in rows
    assert ["knob", "A", "(CLK)", "9", "21", "MISO"] in rows


@pytest.mark.parametrize(("text", "fault"), [("tik = 1", "tik"), ("pin_b = 4", "GPIO 4 is the")])
def test_a_bad_config_is_one_finding_among_the_others(cli, config, text, fault):
    config(text)
    report = " ".join(cli("doctor", status=1).split())
    assert fault in report
    assert "The wall can be saved" in report


def test_the_test_picture(cli, standin):
    shown = []
    standin.on_swap.append(lambda picture: (shown.append(picture), signal.raise_signal(2)))
    assert "R in red" in cli("doctor --panel")
    picture = shown[0]
    pure = [(picture[..., n] > 0) & (picture.sum(axis=2) == picture[..., n]) for n in range(3)]
    red, green, blue = (where.nonzero()[1].mean() for where in pure)
    assert red < green < blue
    assert picture.max() < 128
    assert card((8, 16), SCREEN).any()
    assert picture[3, 9].tolist() == [driver_curve(100, 11).faintest] * 3


def test_the_controls_are_echoed(cli, standin, monkeypatch):
    said = []

    def echo(text):
        said.append(text)
        if len(said) == 1:
            pin = Device.pin_factory.pin
            pin(16).drive_low(), pin(26).drive_low(), pin(16).drive_high(), pin(26).drive_high()
            pin(21).drive_low(), pin(19).drive_high()
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(click, "echo", echo)
    cli("doctor --controls")
    assert said[1:] == ["knob clockwise", "knob pressed", "pad touched"]


OVERLAY = "overlayroot / overlay rw,lowerdir=/media/root-ro,upperdir=/media/root-rw/overlay 0 0\n"


@pytest.mark.parametrize(("upper", "is_lost"), [("tmpfs", True), ("ext4", False)])
def test_a_state_folder_on_an_overlay_in_memory_is_a_fault(on_a_pi, cli, upper, is_lost):
    on_a_pi("4", {"proc/mounts": f"{OVERLAY}root-rw /media/root-rw {upper} rw 0 0\n"})
    said = cli("doctor --display terminal", status=1 if is_lost else 0)
    assert ("only in memory" in said, "can be saved" in said) == (is_lost, not is_lost)
    assert bool(Rig(remember=True, controls=False).saver.problem()) == is_lost


def test_a_full_card_is_a_fault(cli, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: open("/dev/full", "wb"))  # noqa: SIM115
    assert "No space left" in " ".join(cli("doctor", status=1).split())


def test_the_doctor_knows_that_a_running_wall_has_not_got_its_pins(troubles, on_a_pi, monkeypatch):
    on_a_pi("4 Model B", HEALTHY)
    with monkeypatch.context() as patch:
        refuse_pins(patch, "no lgpio yet")
        rig = Rig(density=0, gardener=False)
    assert "The running wall has no knob or touch pad. Restart it" in troubles({})
    rig.stop()
    assert not troubles({})
