"""Faults that the owner can mend: each is shown as one message, never as a traceback."""

import difflib
import re
from collections.abc import Collection, Iterable

_PASSWORD_IN_A_URL = re.compile(r"(://[^:/]*:|^[^\s:/\\]+:(?![/\\])).*@", re.DOTALL)


class InputError(ValueError):
    """A setting, file or request that cannot work as it stands. Trying again will not help."""


class SettingError(InputError):
    """A bad key or value. The message starts with the key, for the caller to say where it was."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{printable(key)}: {cause}")
        self.key, self.cause = printable(key), cause


class DeviceError(RuntimeError):
    """A display or a disk that would not do its part."""

    leave_at_once = False  # Python's own tidying up would crash


def refuse_a_password(text: str) -> None:
    """Raise for a URL with a password in it, so that no later message can repeat the password."""
    masked = _PASSWORD_IN_A_URL.sub(r"\1***@", text)
    if masked != text:
        raise InputError(
            f"'{printable(masked)}' looks like a broker's address with a password. "
            "That belongs only in mqtt_host (--mqtt-host)."
        )


def printable(text: str, longest: int = 60) -> str:
    """Someone else's text, cut short and safe to print in a terminal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:longest])
    return f"{shown}..." if len(text) > longest else shown


def spelt(word: str, known: Collection[str]) -> str | None:
    """The name that `word` spells, whatever its case, hyphens and spaces."""
    return (
        word
        if word in known
        else {plain_spelling(name): name for name in known}.get(plain_spelling(word))
    )


def plain_spelling(name: str) -> str:
    return re.sub(r"[-_' ]", "", name.lower())


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest spelling, or nothing where none is near."""
    nearest = difflib.get_close_matches(word.lower()[:60], list(known), n=1, cutoff=0.5)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
