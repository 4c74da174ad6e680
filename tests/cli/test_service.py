import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import astral
import pytest

import pi_life
from remotes import RunningWall
from support import PI_LIFE, free_port

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT = (SYSTEMD / "pi-life.service").read_text()
NO_ROOT = (SYSTEMD / "no-root.conf").read_text()


@pytest.mark.parametrize("drop_in", ["", NO_ROOT], ids=["as root", "without root"])
def test_systemd_accepts_the_unit_and_finds_it_well_confined(tool, drop_in):
    text = (UNIT + drop_in).replace("/opt/pi-life/bin/pi-life", "/bin/true")
    Path("pi-life.service").write_text(text)
    for check in ("verify --recursive-errors=no", "security --offline=true --threshold=40"):
        command = [tool("systemd-analyze"), *check.split(), "./pi-life.service"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def test_without_root_the_commands_are_the_same_less_their_privileges():
    def commands(text):
        return [
            line for line in text.splitlines() if line.startswith(("ExecStart=", "ExecReload="))
        ]

    start, *reload = (line.replace("=!", "=") for line in commands(UNIT))
    assert commands(NO_ROOT) == ["ExecStart=", start, "ExecReload=", *reload]


def test_systemd_never_stops_trying_for_a_device_that_is_late():
    assert {"Restart=on-failure", "StartLimitIntervalSec=0"} <= set(UNIT.splitlines())


def test_a_start_that_hangs_is_tried_again_within_a_minute():
    unit = dict(line.split("=", 1) for line in UNIT.splitlines() if "=" in line)
    assert unit["TimeoutStartFailureMode"] == "kill"
    assert int(unit["TimeoutStartSec"]) + int(unit["RestartSec"]) <= 60


def test_a_start_that_is_reading_patterns_is_given_more_time(standin, config):
    folder = config("").with_name("patterns")
    folder.mkdir()
    (folder / "dot.rle").write_text("o!")
    assert "EXTEND_TIMEOUT_USEC=50000000" in Service().end().before_ready


def test_the_unit_has_nothing_that_breaks_the_driver_or_waits_for_the_network():
    keys = {line.partition("=")[0] for line in UNIT.splitlines()}
    breaking = {"PrivateDevices", "PrivateUsers", "RestrictRealtime", "ProcSubset", "ProtectClock"}
    assert not keys & (breaking | {"After", "Wants", "AllowedCPUs", "ProtectKernelTunables"})


@pytest.mark.parametrize(
    ("options", "step"), [("--web", "systemctl enable pi-life"), ("--uninstall", "rm -rf")]
)
def test_a_dry_run_names_its_steps_and_leaves_the_boot_files_alone(options, step):
    plan = subprocess.check_output([SYSTEMD / "install.sh", "--dry-run", options], text=True)
    steps = [line for line in plan.splitlines() if line.startswith("+ ")]
    assert any(step in line for line in steps)
    assert not any("/boot/" in line for line in steps)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can drop root")
def test_root_becomes_the_owner_of_the_state_folder(tmp_path):
    os.chown(tmp_path, 65534, 65534)
    script = (
        "import os, pathlib; from pi_life.system.account import drop_root;"
        "drop_root(pathlib.Path('not/there/yet').absolute(), None, None);"
        "print(*os.getresuid(), *os.getresgid())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"65534"] * 6


class Service:
    """The unit's own commands, with a socket in systemd's place."""

    def __init__(self):
        self.systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.systemd.bind("")
        self.systemd.settimeout(20)
        environment = os.environ | {"NOTIFY_SOCKET": "@" + self.systemd.getsockname()[1:].decode()}
        self.process = subprocess.Popen(
            unit_command("ExecStart"), env=environment, stderr=subprocess.PIPE, text=True
        )
        self.before_ready = []
        while "READY" not in (message := self.systemd.recv(2000).decode()):
            self.before_ready.append(message)
        self.ready = message

    def end(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.log = self.process.communicate()[1]
        self.systemd.close()
        assert "Traceback" not in self.log
        return self


def unit_command(key):
    line = next(line for line in UNIT.splitlines() if line.startswith(f"{key}="))
    return [*PI_LIFE, *line.split()[1:]]


@pytest.mark.parametrize("fault", ["a typo", "a deleted file", "too large a stamp"])
def test_after_a_bad_edit_the_service_runs_on_the_last_config_that_worked(
    standin, config, cli, fault
):
    text = f'led_cols = 32\npattern = "mine.rle"\nweb = "127.0.0.1:{free_port()}"\n'
    mine = config(text).with_name("mine.rle")
    mine.write_text("3o!")
    assert Service().end().ready == "READY=1"
    match fault:
        case "a typo":
            config(f"{text}tik = 1")
        case "a deleted file":
            mine.unlink()
        case "too large a stamp":
            config(f'{text}stamps = ["gosper-glider-gun"]')
    cli("run --display matrix", status=2)
    service = Service().end()
    for told in (service.ready, service.log, " ".join(cli("doctor", status=1).split())):
        assert "last config that worked" in told
    assert "Life on 32x32" in service.log
    assert "The page is on" not in service.log
    assert "config.toml: " in service.ready
    for rescue in ("backup my.backup", "boards", "sightings", "remote --new-token"):
        assert ("last config that worked" in cli(rescue)) == (fault != "too large a stamp")

    config("")
    assert Service().end().ready == "READY=1"
    assert "last config" not in cli("doctor")


def test_with_no_config_that_ever_worked_it_stops_for_good(standin, config):
    config("tik = 1")
    assert subprocess.run(unit_command("ExecStart"), capture_output=True).returncode == 2
    assert "RestartPreventExitStatus=2" in UNIT


def test_a_reload_checks_the_file_and_then_has_the_wall_started_again(standin, config):
    for text, status in [("tik = 1", 2), ("led_rp1_pio = 1", 2), ("pin_a = 4", 2), ("tick = 1", 0)]:
        config(text)
        assert subprocess.run(unit_command("ExecReload"), capture_output=True).returncode == status
    status = Service().end(signal.SIGHUP).process.returncode
    assert f"RestartForceExitStatus={status}\n" in UNIT


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can drop root")
def test_the_sun_and_the_page_work_where_the_user_cannot_read_python(standin, monkeypatch):
    hidden = Path("hidden").absolute()  # pytest's folders are for their owner alone
    for package in (pi_life, astral):
        shutil.copytree(package.__path__[0], hidden / package.__name__)
    monkeypatch.setenv("PYTHONPATH", str(hidden), prepend=os.pathsep)
    with tempfile.TemporaryDirectory() as state:
        os.chown(state, 65534, 65534)
        monkeypatch.setenv("STATE_DIRECTORY", state)
        wall = RunningWall()
        wall.call("PATCH", "state", {"night": "sun", "latitude": 50, "longitude": 0})
        assert wall.call("POST", "pattern", "3o!")["population"] == 3
        wall.until(night="sun")
        wall.stop()
    assert "stopped" not in wall.log


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can drop root")
@pytest.mark.parametrize("command", ["run --display terminal --ticks 2", "boards", "backup out"])
def test_a_command_imports_nothing_as_a_user_who_cannot_read_python(command, monkeypatch):
    script = """
import os, sys
from pi_life.__main__ import main
def refuse(event, details):
    if event == "import" and os.geteuid():
        raise ModuleNotFoundError(details[0])
sys.addaudithook(refuse)
os.access = lambda *_, **__: False
main()
"""
    with tempfile.TemporaryDirectory() as state:
        os.chown(state, 65534, 65534)
        monkeypatch.setenv("STATE_DIRECTORY", state)
        for line in ("run --display terminal --ticks 0", command):
            ran = subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True)
            assert ran.returncode == 0, ran.stderr.decode()
