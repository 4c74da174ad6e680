"""These errors are faults that the owner can fix. Each is shown as a message, not a traceback."""

import difflib
import re
from collections.abc import Collection, Iterable

_PASSWORD_IN_A_URL = re.compile(r"(://[^:/]*:|^[^\s:/\\]+:(?![/\\])).*@", re.DOTALL)


class InputError(ValueError):
    """A setting, file or request is wrong, and trying again will not help."""


class SettingError(InputError):
    """A setting's key or value is wrong. The message starts with the key."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{printable(key)}: {cause}")
        self.key, self.cause = printable(key), cause


class DeviceError(RuntimeError):
    """A device, such as a display or a disk, has failed."""

    leave_at_once = False  # exit without Python's cleanup, which would crash


def refuse_a_password(text: str) -> None:
    """Raise InputError for a URL with a password, so that no later message can print it."""
    masked = _PASSWORD_IN_A_URL.sub(r"\1***@", text)
    if masked != text:
        raise InputError(
            f"'{printable(masked)}' looks like a broker's address with a password. "
            "That belongs only in mqtt_host (--mqtt-host)."
        )


def printable(text: str, longest: int = 60) -> str:
    """Return untrusted text, shortened and made safe to print in a terminal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:longest])
    return f"{shown}..." if len(text) > longest else shown


def spelt(word: str, known: Collection[str]) -> str | None:
    """Return the known name that matches `word`, ignoring case and separators, or None."""
    return (
        word
        if word in known
        else {plain_spelling(name): name for name in known}.get(plain_spelling(word))
    )


def plain_spelling(name: str) -> str:
    return re.sub(r"[-_' ]", "", name.lower())


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest known spelling, or "" if none is close."""
    nearest = difflib.get_close_matches(word.lower()[:60], list(known), n=1, cutoff=0.5)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
