"""The whole of install.sh, with its folders moved into a sample machine and its tools stubbed."""

import os
import pty
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support import PI_LIFE

PROJECT = Path(__file__).parents[2]
MOVED = ("/boot/", "/etc/", "/opt/", "/proc/", "/run/", "/usr/local/", "/var/")
REAL_TOOLS = "cat chmod cmp cp date dirname grep mv realpath rm sed"
STUBS = "apt-get chown groupadd id journalctl systemctl udevadm"
CONFIG = "etc/pi-life/config.toml"
DROP_IN = "etc/systemd/system/pi-life.service.d/no-root.conf"


class SampleMachine:
    def __init__(self, root, tool, model):
        self.root, self.bash = root, tool("bash")
        shutil.copytree(PROJECT / "systemd", root / "systemd")
        shutil.copy(PROJECT / "pyproject.toml", root)
        for name in ("systemd/install.sh", "systemd/pi-life"):
            script = (PROJECT / name).read_text()
            for folder in MOVED:
                script = script.replace(folder, f"{root}{folder}")
            script = script.replace("/usr/bin/python3", "python3").replace("EUID != 0", "0")
            self.write(name, script)
        self.write("run/systemd/system/running", "")
        self.write("proc/device-tree/model", model)
        self.write("boot/firmware/config.txt", "dtparam=audio=on\n")
        self.write("boot/firmware/cmdline.txt", "rootwait\n")

        for name in STUBS.split():
            self.stub(f"bin/{name}")
        for name in REAL_TOOLS.split():
            (root / "bin" / name).symlink_to(tool(name))
        self.stub("bin/install", f'[ "$2" = -o ] || exec {tool("install")} "$@"')
        self.stub("bin/python3", f'[ "$1" = -m ] || exec {sys.executable} "$@"')
        self.stub("bin/dpkg", "echo arm64")
        self.stub("bin/dpkg-query", "exit 1")
        self.stub("bin/apt-cache")
        self.stub("bin/env")
        self.stub("bin/nproc", "echo 4")
        self.stub("bin/runuser", f"[ -e {root}/driver ]")
        self.stub("opt/pi-life/bin/pip")
        self.stub("opt/pi-life/bin/python")
        self.stub("opt/pi-life/bin/pi-life", f'exec {shlex.join(PI_LIFE)} "$@"')

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def stub(self, name, script=""):
        self.write(name, f"#!/bin/sh\n{script}\n")
        (self.root / name).chmod(0o755)

    def has(self, name):
        return (self.root / name).exists()

    @property
    def config(self):
        return tomllib.loads((self.root / CONFIG).read_text())

    def install(self, options="", answers=None, status=0):
        """With `answers`, it runs at a terminal."""
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"{answers}\x04".encode())
        result = subprocess.run(
            [self.bash, self.root / "systemd" / "install.sh", *options.split()],
            env=os.environ | {"PATH": str(self.root / "bin")},
            stdin=subprocess.DEVNULL if answers is None else terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        os.close(keyboard)
        os.close(terminal)
        assert result.returncode == status, result.stdout
        return result.stdout.replace(str(self.root), "ROOT")


@pytest.fixture
def machine(tmp_path, tool):
    return lambda model="": SampleMachine(tmp_path / "machine", tool, model)


def test_a_pi_5_with_a_bonnet_is_lit_by_one_command_and_never_as_root(machine):
    pi = machine("Raspberry Pi 5 Model B")
    said = pi.install("--tune-boot", answers="7\n1\n64x64\n2\ny\n")
    assert pi.config == {
        "display": "piomatter",
        "led_gpio_mapping": "adafruit-hat",
        "led_rows": 64,
        "led_cols": 64,
        "led_chain": 2,
        "night": "clock",
        "web": "[::]:8080",
    }
    for word in (
        "Pi5-Piomatter",
        "numpy>=",
        ":all: pygame-ce",
        "python3-lgpio",
        "systemctl restart",
        "is running",
    ):
        assert word in said
    for word in ("rgbmatrix", "Reboot"):
        assert word not in said
    assert pi.has(DROP_IN)
    assert pi.has("etc/udev/rules.d/99-pi-life.rules")


@pytest.mark.parametrize(
    ("model", "system", "adapter", "has_driver"),
    [
        ("4", "arm64", "bonnet", False),
        ("5", "armhf", "bonnet", False),
        ("5", "arm64", "hat-pwm", False),
        ("5", "arm64", "wires", False),
        ("5", "arm64", "hat", True),
    ],
)
def test_every_other_panel_gets_the_main_driver(machine, model, system, adapter, has_driver):
    pi = machine(f"Raspberry Pi {model} Model B")
    pi.stub("bin/dpkg", f"echo {system}")
    if has_driver:
        pi.write("driver", "")
    plan = pi.install(f"--dry-run --adapter={adapter}")
    assert 'display = "matrix"' in plan
    assert ("python3-dev" in plan) == (system == "armhf")
    assert "Piomatter" not in plan
    assert not pi.has("etc")


def test_on_a_pi_4_the_driver_and_a_reboot_are_asked_for_without_an_error(machine):
    pi = machine("Raspberry Pi 4 Model B")
    pi.write("proc/modules", "snd_bcm2835 24576 1\n")
    said = pi.install(answers="3\n\n\n\n\n")
    for words in ("sudo TMPDIR=", "ROOT/opt/pi-life/bin/pip", "system packages", "swap", "Reboot"):
        assert words in said

    pi.write("driver", "")
    pi.stub("opt/pi-life/bin/pi-life", "echo The sound module snd_bcm2835 is loaded; exit 2")
    said = pi.install()
    assert "Reboot" in said
    assert "systemctl restart" not in said

    pi.write("proc/modules", "")
    pi.write("proc/cmdline", "rootwait isolcpus=3")
    said = pi.install()
    assert "is running" in said
    assert "Reboot" not in said


def test_wled_needs_no_pi(machine):
    computer = machine()
    said = computer.install("--wled-host [::1]:8080")
    assert computer.config == {"display": "wled", "wled_host": "[::1]:8080", "night": "clock"}
    for word in ("lgpio", "rgbmatrix", "Reboot", "udevadm"):
        assert word not in said
    assert computer.has(DROP_IN)


def test_the_services_rights_follow_the_config_which_is_left_alone(machine):
    pi = machine("Raspberry Pi 5 Model B")
    for text, rootless in [("display = 'piomatter' # mine\ntik =", True), ("tick = 1", False)]:
        pi.write(CONFIG, text)
        pi.install(answers="")
        assert (pi.root / CONFIG).read_text() == text
        assert pi.has(DROP_IN) == rootless


def test_an_option_changes_its_own_lines_only_and_only_to_what_works(machine):
    pi = machine("Raspberry Pi 4 Model B")
    pi.write(CONFIG, "tick = 1\n  led_rows=16\n[palettes.sea]\nstyle='age'\ncolours=['red','blue']")
    expected = pi.config | {"led_rows": 64, "led_cols": 32}
    pi.install("--panel 32x64")
    assert "led_rows" in pi.install("--panel 64x128", status=1)
    assert pi.config == expected
    assert not pi.has(f"{CONFIG}.draft")


@pytest.mark.parametrize(
    ("options", "answers", "status", "message"),
    [
        ("--panel big", None, 2, "as in 64x32"),
        ("--wled-host", None, 2, "wled-a1b2c3.local"),
        ("--wled-host --web", None, 2, "wled-a1b2c3.local"),
        ("--display wled", None, 2, "--wled-host"),
        ("--wled-host wled.local --adapter hat", None, 2, "WLED takes no"),
        ("--display piomatter", None, 1, "needs a Pi 5"),
        ("--tune", None, 2, "no option --tune"),
        ("", "1\n", 1, "no answer"),
    ],
)
def test_what_cannot_work_stops_it_before_any_step(machine, options, answers, status, message):
    said = machine("Raspberry Pi 4 Model B").install(options, answers, status)
    assert message in said
    assert "+ " not in said


def test_uninstalling_keeps_the_config_alone(machine):
    pi = machine("Raspberry Pi 5 Model B")
    pi.write(CONFIG, 'display = "piomatter"')
    pi.install()
    pi.install("--uninstall")
    assert [path.name for path in pi.root.glob("etc/**/*") if path.is_file()] == ["config.toml"]
