import functools
import itertools
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from browsers import launch
from pi_life.cli import main
from pi_life.system.machine import Machine
from pi_life.wall.wall import Wall
from remotes import RunningWall

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Or each wall that a test starts in a process of its own would compile all of pi-life again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

STANDIN = Path(__file__).parent / "standin"
SHARED = Path(__file__).parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--need-tools", action="store_true", help="fail where a program is missing")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the config, the state or the screen of whoever runs it."""
    monkeypatch.setenv("CONFIGURATION_DIRECTORY", str(tmp_path / "config"))
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "state"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "NOTIFY_SOCKET", "SUDO_USER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.chdir(tmp_path)
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    # Walls that remember take no seed, so their chance is seeded here.
    seeds, sequence = itertools.count(), np.random.SeedSequence
    monkeypatch.setattr(
        np.random, "SeedSequence", lambda seed: sequence(next(seeds) if seed is None else seed)
    )
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def no_background_work(monkeypatch):
    """No plans, forecasts or censuses, which take most of the time of a test that ignores them."""
    monkeypatch.setattr(Wall, "background_work", lambda _wall: [])


@pytest.fixture(scope="session")
def tool(request):
    def find(name):
        if path := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
            return path
        stop = pytest.fail if request.config.getoption("--need-tools") else pytest.skip
        return stop(f"{name} is not installed")

    return find


@pytest.fixture(scope="module")
def browser_named(tool):
    with sync_playwright() as playwright:
        yield functools.cache(lambda name: launch(playwright, name, tool(name)))


@pytest.fixture
def shared():
    if not (SHARED / "patterns").is_dir():
        pytest.skip("the public test files are not in ../shared")
    return SHARED


@pytest.fixture
def config(tmp_path):
    """Writes the config file."""

    def write(text):
        path = tmp_path / "config" / "config.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def cli():
    """Runs a command line in this process, checks its exit status and gives all that it said."""

    def run(line, status=0):
        arguments = line.split() if isinstance(line, str) else [str(word) for word in line]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def standin(monkeypatch):
    """The stand-in driver and mock pins, for this process and for any that it starts."""
    from gpiozero import Device

    monkeypatch.syspath_prepend(STANDIN)
    monkeypatch.setenv("PYTHONPATH", str(STANDIN), prepend=os.pathsep)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", None)
    import rgbmatrix

    monkeypatch.setattr(rgbmatrix, "on_swap", [])
    monkeypatch.setattr(rgbmatrix, "started", [])
    return rgbmatrix


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """A Raspberry Pi, as far as its files go."""
    monkeypatch.setattr("pi_life.system.machine._CLAIMS", f"\0pi-life test {os.getpid()} ")

    def make(model, files):
        for name, text in (files | {"proc/device-tree/model": f"Raspberry Pi {model}\0"}).items():
            path = tmp_path / "pi" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return Machine(tmp_path / "pi")

    return make


@pytest.fixture
def on_a_pi(pi, standin, monkeypatch):
    """As `pi`, and every command in this process takes it for the machine that it runs on."""

    def make(model, files):
        machine = pi(model, files)
        monkeypatch.setattr(Machine, "_at", lambda _, path: machine.root / path.lstrip("/"))
        return machine

    return make


@pytest.fixture
def start_wall(standin):
    walls = []
    yield lambda options="": walls.append(RunningWall(options)) or walls[-1]
    for wall in walls:
        wall.stop()


@pytest.fixture
def wall(start_wall):
    return start_wall()
