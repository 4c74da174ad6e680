"""The service keeps a copy of the last config that worked, and of the patterns that it names."""

import contextlib
import logging
from collections.abc import Mapping
from pathlib import Path

import msgspec

from pi_life.errors import InputError
from pi_life.settings.check import SETTINGS, checked
from pi_life.settings.model import GROUP_OF, Values
from pi_life.settings.precedence import Sources
from pi_life.system.account import as_owner_of
from pi_life.system.files import replacing, state_folder

# The service's user can write the copy, so the copy must never choose which user that is.
_PRIVILEGE_KEYS = ("led_no_drop_privs", "led_drop_priv_user", "led_drop_priv_group")

log = logging.getLogger(__name__)


class LastGood(msgspec.Struct):
    values: Values
    patterns: dict[str, bytes]  # each file's content, by its name in the config

    @property
    def without_remotes(self) -> Values:
        """The config's settings, except those that turn on the phone page and MQTT."""
        # The owner may have been trying to turn them off, in the edit that broke the config.
        return {key: value for key, value in self.values.items() if GROUP_OF[key] != "remotes"}


def _path() -> Path:
    return state_folder() / "last-good-config.json"


def _fault_path() -> Path:
    return state_folder() / "config-fault.txt"


def keep(sources: Sources, pattern_files: Mapping[str, Path]) -> None:
    """Save a copy of the config and its patterns if they have changed, and clear any fault."""
    try:
        state_folder().mkdir(parents=True, exist_ok=True)
        _fault_path().unlink(missing_ok=True)
        patterns = {wanted: path.read_bytes() for wanted, path in pattern_files.items()}
        content = msgspec.json.encode(LastGood(_harmless(sources.file), patterns))
        if not _path().exists() or _path().read_bytes() != content:
            with replacing(_path(), mode=0o600) as file:
                file.write(content)
    except OSError as error:
        log.warning("Cannot keep a copy of the config in %s: %s.", _path(), error.strerror)


def recall() -> LastGood | None:
    try:
        with as_owner_of(state_folder()):
            last = msgspec.json.decode(_path().read_bytes(), type=LastGood)
        return LastGood(_harmless(checked(last.values)), last.patterns)
    except (OSError, msgspec.MsgspecError, InputError):
        return None


def note_fault(text: str) -> None:
    with contextlib.suppress(OSError):
        _fault_path().write_text(text)


def noted_fault() -> str | None:
    try:
        return _fault_path().read_text(errors="replace")
    except OSError:
        return None


def _harmless(values: Values) -> Values:
    """Return the values without the privilege keys and the secrets."""
    return {
        key: value
        for key, value in values.items()
        if key not in _PRIVILEGE_KEYS and not SETTINGS[key].info.secret
    }
