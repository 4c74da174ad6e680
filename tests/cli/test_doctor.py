import os
import signal
import sys
from types import SimpleNamespace

import click
import pytest
from gpiozero import Device

from pi_life.cli.checks import examine
from pi_life.displays.testcard import card
from pi_life.errors import DeviceError
from pi_life.system.machine import Machine
from support import settings_with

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
    def find(files, throttled="0x0", **settings):
        vcgencmd = tmp_path / "vcgencmd"
        vcgencmd.write_text(f"#!/bin/sh\necho throttled={throttled}\n")
        vcgencmd.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        findings = examine(settings_with(**settings), pi("4 Model B", HEALTHY | files))
        return " ".join(text for verdict, text in findings if verdict != "ok")

    return find


def test_a_healthy_pi(troubles):
    assert troubles({}) == ""
    assert troubles({BOOT: "dtparam=spi=on\ndtparam=spi=off\nenable_uart=1"}) == ""


@pytest.mark.parametrize(
    ("files", "settings", "trouble"),
    [
        ({"proc/modules": "snd_bcm2835 24576 1"}, {}, "snd_bcm2835 is loaded"),
        ({BOOT: "[pi4]\r\ndtoverlay=w1-gpio\r\n"}, {}, "1-wire is on, and takes GPIO 4"),
        ({BOOT: "dtoverlay=w1-gpio,gpiopin=19"}, {}, "GPIO 19 (touch pad)"),
        ({BOOT: "dtparam=audio=off,spi=on # mine"}, {}, "SPI is on"),
        ({}, {"pin_a": 2}, "I2C is on, and takes GPIO 2 (knob A"),
        ({BOOT: "enable_uart=1"}, {"led_rows": 64}, "UART is on, and takes GPIO 15 (panel E)"),
        ({"sys/devices/system/cpu/isolated": "\n"}, {}, "isolcpus=3"),
        ({}, {"throttled": "0x50000"}, "Under-voltage, since boot"),
    ],
)
def test_each_trouble_is_found(troubles, files, settings, trouble):
    assert trouble in troubles(files, **settings)


@pytest.mark.parametrize("display", ["wled", "window", "terminal"])
def test_a_display_with_no_panel_has_only_the_controls_troubles(troubles, monkeypatch, display):
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    files = {"proc/modules": "snd_bcm2835 1\nw1_gpio 1", "sys/devices/system/cpu/isolated": ""}
    settings = {"display": display, "wled_host": "127.0.0.1"}
    assert troubles(files, **settings) == ""
    assert "I2C is on" in troubles(files, pin_a=2, **settings)


def test_piomatter_is_examined_in_place_of_the_other_driver(troubles, monkeypatch):
    def refuse(panel, machine):
        raise DeviceError("There is no /dev/pio0.")

    piomatter = SimpleNamespace(checked_piomatter=refuse)
    monkeypatch.setitem(sys.modules, "pi_life.displays.hub75.piomatter", piomatter)
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    files = {"proc/modules": "snd_bcm2835 1", "sys/devices/system/cpu/isolated": ""}
    assert troubles(files, display="piomatter") == "There is no /dev/pio0."


def test_absent_devices_are_told_from_forbidden_ones(standin, pi, troubles, monkeypatch):
    report = " ".join(text for _, text in examine(settings_with(), pi("5 Model B", {})))
    assert "no /dev/pio0" in report
    assert "no /dev/gpiochip" in report
    monkeypatch.setattr(Machine, "may_write", lambda *_: False)
    assert "may not write to /dev/mem" in troubles({})
    assert "may not open the pins" in troubles({})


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
    assert "rgbmatrix, does not import" in report or "driver imports" in report


def test_the_test_picture(cli, standin):
    shown = []
    standin.on_swap.append(lambda picture: (shown.append(picture), signal.raise_signal(2)))
    assert "R in red" in cli("doctor --panel")
    picture = shown[0]
    pure = [(picture[..., n] > 0) & (picture.sum(axis=2) == picture[..., n]) for n in range(3)]
    red, green, blue = (where.nonzero()[1].mean() for where in pure)
    assert red < green < blue
    assert picture.max() < 128
    assert card((8, 16)).any()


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
