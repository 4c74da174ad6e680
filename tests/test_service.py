import os
import subprocess
from pathlib import Path

import pytest

from pi_life.system import account

SYSTEMD = Path(__file__).parents[1] / "systemd"
UNIT = (SYSTEMD / "pi-life.service").read_text()


def test_systemd_accepts_the_unit_and_finds_it_well_confined(tool):
    Path("pi-life.service").write_text(UNIT.replace("/opt/pi-life/bin/pi-life", "/bin/true"))
    for check in ("verify --recursive-errors=no", "security --offline=true --threshold=40"):
        command = [tool("systemd-analyze"), *check.split(), "./pi-life.service"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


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
    assert not any("/boot" in line for line in steps)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can drop root")
def test_root_becomes_the_owner_of_the_state_folder(tmp_path):
    os.chown(tmp_path, 65534, 65534)
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            account.drop_root(tmp_path / "not" / "there" / "yet", None, None)
            os.write(writing, repr((*os.getresuid(), *os.getresgid())).encode())
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    os.close(writing)
    assert os.read(reading, 99).decode() == repr((65534,) * 6)
