"""The edits of `install.sh --tune-boot`, made by the script's own functions on sample files."""

import os
import subprocess
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "systemd" / "install.sh"
CONFIG = "# Enable audio\ndtparam=audio=on\n\n[all]\ndtoverlay=vc4-kms-v3d\n"
TUNED_CONFIG = "# Enable audio\ndtparam=audio=off\n\n[all]\ndtoverlay=vc4-kms-v3d\n"
CMDLINE = "console=tty1 root=PARTUUID=4e639091-02 rootwait"
TUNED_CMDLINE = f"{CMDLINE} isolcpus=3"


def installer_without_its_main_part():
    """The options and the functions, with the system's folders moved into the current folder."""
    script = INSTALLER.read_text()
    end_of_last_function = script.rindex("\n}\n") + len("\n}\n")
    script = script[:end_of_last_function]
    for folder in ("/boot/", "/etc/", "/proc/"):
        script = script.replace(folder, f".{folder}")
    return script


class SamplePi:
    def __init__(self, root, tool):
        self.root = root
        self.boot = root / "boot" / "firmware"
        self.boot.mkdir(parents=True)
        self.bash = tool("bash")
        # The whole PATH, so that this machine's own update-initramfs is out of reach.
        self.commands = root / "bin"
        self.commands.mkdir()
        for name in ("cmp", "cp", "dirname", "grep", "install", "sed"):
            (self.commands / name).symlink_to(tool(name))
        self.stub("nproc", "echo 4")
        self.stub("date", "echo first")
        self.write("config.txt", CONFIG)
        self.write("cmdline.txt", CMDLINE)

    def stub(self, command, script):
        (self.commands / command).write_text(f"#!/bin/sh\n{script}\n")
        (self.commands / command).chmod(0o755)

    def write(self, name, text):
        (self.boot / name).write_bytes(text.encode())

    def boot_files(self):
        return {path.name: path.read_bytes().decode() for path in self.boot.iterdir()}

    def tune(self, *options):
        script = (
            installer_without_its_main_part() + 'read_options "$@"; tune_boot_files; mention_reboot'
        )
        result = subprocess.run(
            [self.bash, "-c", script, "install.sh", "--tune-boot", *options],
            cwd=self.root,
            env={"PATH": os.fspath(self.commands)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout


@pytest.fixture
def sample_pi(tmp_path, tool):
    return SamplePi(tmp_path, tool)


def test_both_files_are_tuned_after_a_backup(sample_pi):
    assert "Reboot" in sample_pi.tune()
    assert sample_pi.boot_files() == {
        "config.txt": TUNED_CONFIG,
        "config.txt.before-pi-life-first": CONFIG,
        "cmdline.txt": TUNED_CMDLINE,
        "cmdline.txt.before-pi-life-first": CMDLINE,
    }


def test_a_second_run_changes_nothing_and_makes_no_more_backups(sample_pi):
    sample_pi.tune()
    after_the_first_run = sample_pi.boot_files()
    sample_pi.stub("date", "echo second")
    sample_pi.tune()
    assert sample_pi.boot_files() == after_the_first_run


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("dtparam=audio=on", "dtparam=audio=off"),
        ("dtparam=audio", "dtparam=audio=off"),
        ("dtparam=audio,spi\r\n", "dtparam=audio=off,spi\r\n"),
        ("dtparam=audio=true", "dtparam=audio=off"),
        ("device_tree_param=audio=1,audio=yes", "device_tree_param=audio=off,audio=off"),
        ("dtparam=audio=on # audio=on is usual", "dtparam=audio=off # audio=on is usual"),
        (" \tdtparam=audio=on\n", " \tdtparam=audio=off\n"),
        ("dtparam=audio=on # sound\n", "dtparam=audio=off # sound\n"),
        ("dtparam=i2c_arm=on,audio=on,spi=on\n", "dtparam=i2c_arm=on,audio=off,spi=on\n"),
        ("[all]\r\ndtparam=audio=on\r\n", "[all]\r\ndtparam=audio=off\r\n"),
        (
            "[pi3]\ndtparam=audio=on\n[pi4]\ndtparam=audio=on\n",
            "[pi3]\ndtparam=audio=off\n[pi4]\ndtparam=audio=off\n",
        ),
    ],
)
def test_sound_is_turned_off(sample_pi, before, after):
    sample_pi.write("config.txt", before)
    sample_pi.tune()
    assert sample_pi.boot_files()["config.txt"] == after


@pytest.mark.parametrize("ending", ["", "\n", " \n", "\r\n"])
def test_the_kernel_command_line_stays_one_line(sample_pi, ending):
    sample_pi.write("cmdline.txt", CMDLINE + ending)
    sample_pi.tune()
    assert sample_pi.boot_files()["cmdline.txt"].splitlines() == [TUNED_CMDLINE]


def test_an_empty_second_line_of_the_command_line_stays_empty(sample_pi):
    sample_pi.write("cmdline.txt", f"{CMDLINE}\n\n")
    sample_pi.tune()
    assert sample_pi.boot_files()["cmdline.txt"] == f"{TUNED_CMDLINE}\n\n"


@pytest.mark.parametrize(
    ("config_text", "cmdline_text"),
    [
        (TUNED_CONFIG, TUNED_CMDLINE),
        ("#dtparam=audio=on\n", f"isolcpus=3 {CMDLINE}\n"),
        ("dtparam=spi=on # not,audio=on\ndtparam=noaudio=on,audio_pwm\n", TUNED_CMDLINE),
        ("dtparam=spi=on\n", f"{CMDLINE} isolcpus=2,3\n"),
    ],
)
def test_files_that_need_no_change_get_no_backup(sample_pi, config_text, cmdline_text):
    sample_pi.write("config.txt", config_text)
    sample_pi.write("cmdline.txt", cmdline_text)
    sample_pi.tune()
    assert sample_pi.boot_files() == {"config.txt": config_text, "cmdline.txt": cmdline_text}


@pytest.mark.parametrize(("cores", "warned"), [("2", True), ("2,3", False), ("domain,1-3", False)])
def test_the_owners_isolated_cores_stay_and_a_missing_core_3_is_named(sample_pi, cores, warned):
    sample_pi.write("cmdline.txt", f"isolcpus={cores} {CMDLINE}")
    assert ("without core 3" in sample_pi.tune()) == warned
    assert sample_pi.boot_files()["cmdline.txt"] == f"isolcpus={cores} {CMDLINE}"


def test_with_no_boot_files_nothing_is_done_and_no_reboot_is_asked_for(sample_pi):
    for name in sample_pi.boot_files():
        (sample_pi.boot / name).unlink()
    assert sample_pi.tune() == "There are no boot files in ./boot/firmware, so nothing is tuned.\n"


def test_a_pi_with_one_core_keeps_its_command_line(sample_pi):
    sample_pi.stub("nproc", "echo 1")
    sample_pi.tune()
    files = sample_pi.boot_files()
    assert (files["config.txt"], files["cmdline.txt"]) == (TUNED_CONFIG, CMDLINE)


@pytest.mark.parametrize(
    ("missing", "other"), [("config.txt", "cmdline.txt"), ("cmdline.txt", "config.txt")]
)
def test_a_missing_file_is_named_and_the_other_is_still_tuned(sample_pi, missing, other):
    (sample_pi.boot / missing).unlink()
    assert f"There is no ./boot/firmware/{missing} to change." in sample_pi.tune()
    assert set(sample_pi.boot_files()) == {other, f"{other}.before-pi-life-first"}


def test_the_sound_module_is_blacklisted_before_the_initramfs_is_rebuilt(sample_pi):
    sample_pi.stub("update-initramfs", "cp etc/modprobe.d/pi-life.conf initramfs")
    sample_pi.tune()
    assert (sample_pi.root / "initramfs").read_text() == "blacklist snd_bcm2835\n"


def test_a_dry_run_shows_the_edits_and_makes_none(sample_pi):
    assert "isolcpus=3" in sample_pi.tune("--dry-run")
    assert sample_pi.boot_files() == {"config.txt": CONFIG, "cmdline.txt": CMDLINE}
    assert not (sample_pi.root / "etc").exists()
