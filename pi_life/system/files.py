"""This module says where pi-life keeps its files, and writes them safely."""

import contextlib
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

MEMORY_FOLDER = Path("/dev/shm")  # writable by anyone, even when the card is read-only


def config_folder() -> Path:
    return _named_by("CONFIGURATION_DIRECTORY") or platformdirs.user_config_path("pi-life")


def state_folder() -> Path:
    return _named_by("STATE_DIRECTORY") or platformdirs.user_state_path("pi-life")


def nearest_existing(folder: Path) -> Path:
    return next(filter(os.path.exists, [folder, *folder.parents]))


def _named_by(variable: str) -> Path | None:
    folder = os.environ.get(variable, "").partition(":")[0]  # systemd may list several
    return Path(folder).absolute() if folder else None


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` on success. A power cut cannot leave it half written."""
    if path.exists() and not path.is_file():  # root could otherwise replace /dev/null
        raise OSError(None, "it is not a regular file", str(path))
    with drafted(path) as draft:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextlib.contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield a hidden temporary path beside `path`, and delete any file left there afterwards."""
    sweep_drafts(path)
    draft = path.with_name(f".{path.name[:200]}.{os.urandom(4).hex()}.draft")
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def sweep_drafts(path: Path) -> None:
    """Delete all temporary copies of `path`, including those that a killed process left."""
    with contextlib.suppress(OSError):
        for draft in path.parent.glob(f".{glob.escape(path.name[:200])}.????????.draft*"):
            draft.unlink()
