"""A restore replaces the config, the patterns and the saved wall in one atomic step.

The backup's patterns and state are first *staged*: written beside the present ones, under another
name. The atomic step replaces the config with one that names the staged patterns, which makes
`Store` read the staged state too. The remaining steps only move them to their usual places.
"""

import contextlib
import logging
import os
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import tomlkit

from pi_life.errors import InputError
from pi_life.settings.check import DEFAULTS
from pi_life.settings.file import config_text, parse_config
from pi_life.settings.model import GROUP_OF, Values
from pi_life.settings.precedence import Sources
from pi_life.storage.backup import AUTHORITY_NAME, CONFIG, MQTT_ID, PATTERNS, write_backup
from pi_life.storage.state import State
from pi_life.storage.store import STAGED_PREFIX, Store
from pi_life.system.account import as_owner_of, is_root
from pi_life.system.files import replacing, state_folder

_HARDWARE = {key for key, group in GROUP_OF.items() if group in ("display", "panel", "controls")}
_HARDWARE -= {"knob_modes", "home_after"}
# These decide the service's privileges, so a backup must never set them.
_NEVER_RESTORED = {"display", "led_no_drop_privs", "led_drop_priv_user", "led_drop_priv_group"}
_LOGIN = {"mqtt_host", "mqtt_port", "mqtt_user", "mqtt_password", "mqtt_tls", "mqtt_ca"}

log = logging.getLogger(__name__)


def restore_wall(
    backup: State,
    present: State,
    sources: Sources,
    is_an_undo: bool,
    check: Callable[[Sources], None],
) -> None:
    """Replace the `present` wall with the backup. `check` must raise for an unusable config."""
    path, home = sources.path, sources.path.parent
    staged = home / f"{STAGED_PREFIX}{os.urandom(4).hex()}"
    own_text, own_patterns, patterns = _own_config(sources), _patterns(present), _patterns(backup)
    kept = _kept_keys(parse_config(own_text, path), is_an_undo)
    if "mqtt_ca" in kept and AUTHORITY_NAME in own_patterns:
        patterns[AUTHORITY_NAME] = own_patterns[AUTHORITY_NAME]

    def stage(theirs: str) -> Sources:
        with as_owner_of(home):
            _write_patterns(staged, patterns, saved={})
        try:
            text = _edited(own_text, theirs, kept, staged.name)
            check(new := sources.with_file(parse_config(text, path)))
        except InputError:
            shutil.rmtree(staged)
            raise
        return new

    try:
        if CONFIG not in backup.files:
            raise InputError("The file holds none, or a damaged one.")
        theirs = backup.files[CONFIG].decode(errors="replace")
        values = parse_config(theirs, Path(CONFIG))
        new = stage(theirs)
        # A version 3 backup may hold choices that its own config has overruled.
        chosen = {key: c for key, c in backup.choices.items() if values.get(key, c.over) == c.over}
    except InputError as error:
        log.warning("The backup's config cannot be used, so this one stays. %s", error)
        theirs, patterns, chosen = own_text, own_patterns | patterns, backup.choices
        new = stage(theirs)
    choices = new.chosen_now({key: choice.value for key, choice in chosen.items()})
    state, store = replace(backup, choices=choices, files={}), Store(new, lambda _folder: State())
    with as_owner_of(state_folder()):
        write_backup(state_folder() / f"{staged.name}.db", state)
        if MQTT_ID in backup.files and MQTT_ID not in present.files:
            with replacing(state_folder() / MQTT_ID) as file:
                file.write(backup.files[MQTT_ID])

    _write_config(path, _edited(own_text, theirs, kept, staged.name))

    with as_owner_of(state_folder()):
        store.board_request.unlink(missing_ok=True)
        store.save_the_spare(state, time.time())
        store.save(state, checks_the_file=True)
        for leftover in state_folder().glob(f"{STAGED_PREFIX}*.db"):
            leftover.unlink()
    try:
        wanted = sources.with_file(parse_config(theirs, path)).patterns_folder
        folder = _settled_patterns(home, wanted, patterns, saved=own_patterns)
    except OSError as error:
        log.warning("The patterns stay in %s, since they cannot be moved: %s.", staged, error)
        return
    named = str(folder.relative_to(home) if folder.is_relative_to(home) else folder)
    _write_config(path, _edited(own_text, theirs, kept, named))
    for leftover in home.glob(f"{STAGED_PREFIX}{'[0-9a-f]' * 8}"):
        shutil.rmtree(leftover)


def _settled_patterns(
    home: Path, wanted: Path, patterns: Mapping[str, bytes], saved: Mapping[str, bytes]
) -> Path:
    """Find or create a permanent folder for a backup's pattern files, and return its path."""
    ours = home / ("restored-patterns" if (home / "patterns").is_symlink() else "patterns")
    is_elsewhere = wanted != ours and not wanted.name.startswith(STAGED_PREFIX)
    if is_elsewhere and wanted.is_dir() and _names_in(wanted, patterns) == patterns.keys():
        return wanted
    with as_owner_of(home):
        _write_patterns(ours, patterns, saved)
    return ours


def _own_config(sources: Sources) -> str:
    """Return this machine's config file or, if that has a fault, the last one that worked."""
    if not sources.path.exists():
        return ""
    with contextlib.suppress(InputError, UnicodeError):
        text = sources.path.read_text("utf-8-sig")
        if parse_config(text, sources.path) == sources.file:
            return text
    copy = shutil.copy(sources.path, f"{sources.path}.faulty-{os.urandom(2).hex()}")
    log.warning("The config had a fault. It is kept as %s, with any password.", copy)
    return config_text(DEFAULTS.changed(sources.file), spelt_out=sources.file)


def _kept_keys(own: Values, is_an_undo: bool) -> set[str]:
    kept = set(_NEVER_RESTORED)
    if not is_an_undo:  # an undo must take back the hardware settings that a restore added
        kept |= _HARDWARE & own.keys()
    if own.get("mqtt_password"):  # the password must never be sent to another broker
        kept |= _LOGIN
    return kept | {"size"} if own.get("display") == "wled" else kept


def _edited(own: str, theirs: str, kept: set[str], patterns_folder: str) -> str:
    """Copy a backup's settings into this machine's config text, except the keys in `kept`."""

    def moved(value: object) -> object:
        if isinstance(value, list):
            return list(map(moved, value))
        if isinstance(value, str) and value.startswith(PATTERNS):
            return f"{patterns_folder}/{value.removeprefix(PATTERNS)}"
        return value

    config, wanted = tomlkit.parse(own), tomlkit.parse(theirs).unwrap()
    wanted = {key: moved(value) for key, value in wanted.items() if key != "patterns_folder"}
    if patterns_folder != "patterns":
        wanted["patterns_folder"] = patterns_folder
    for key in config.keys() - wanted.keys() - kept:
        del config[key]
    for key, value in wanted.items():
        if key not in kept and config.get(key) != value:
            if isinstance(value, dict):  # written in place, a table would swallow the keys below
                config.pop(key, None)
            config[key] = value
    return tomlkit.dumps(config)


def _write_config(path: Path, text: str) -> None:
    """Replace the config file, keeping its owner and mode, since it may hold a password."""
    before = path.stat() if path.exists() else None
    with replacing(path.resolve(), mode=0o600 if before else 0o666) as file:
        file.write(text.encode())
        if is_root():
            owner = before or path.parent.stat()
            os.chown(file.name, owner.st_uid, owner.st_gid)
        if before:
            os.chmod(file.name, before.st_mode)


def _patterns(backup: State) -> dict[str, bytes]:
    return {
        Path(name).name: content
        for name, content in backup.files.items()
        if name.startswith(PATTERNS) and Path(name).name.strip(".") and "\0" not in name
    }


def _names_in(folder: Path, patterns: Mapping[str, bytes]) -> set[str]:
    return {
        name
        for name, content in patterns.items()
        if os.path.isfile(folder / name) and (folder / name).read_bytes() == content
    }


def _write_patterns(folder: Path, wanted: Mapping[str, bytes], saved: Mapping[str, bytes]) -> None:
    """Write pattern files to a folder. Old files are deleted only if they are backed up."""
    folder.mkdir(parents=True, exist_ok=True)
    in_place = _names_in(folder, wanted)
    for name in _names_in(folder, saved) - in_place:
        (folder / name).unlink()
    for name in wanted.keys() - in_place:
        if os.path.lexists(folder / name):
            (folder / name).rename(folder / f".{name[:200]}.{os.urandom(2).hex()}.replaced")
        with replacing(folder / name) as file:
            file.write(wanted[name])
