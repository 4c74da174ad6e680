"""What the wall tells systemd: a few plain lines of log, and that its loop still turns."""

import contextlib
import io
import logging
import math
import os
import socket
import sys
from collections.abc import Iterator

_MORE_TIME_SECONDS = 50
_QUIET_SECONDS = 12 * 3600
# In that time, since a stranger may choose a line's words. A folder of bad patterns needs as many.
_MOST_LINES_A_CALL = 500

# As a line's `extra`: it is told whenever its logger has told of anything else since the last such.
RECOVERY = {"is_recovery": True}

_handler = logging.StreamHandler()


class TwiceADay(logging.Filter):
    """A fault that keeps coming back, such as a weak network, is told twice a day."""

    def __init__(self) -> None:
        # When each line was told, by the file and line number of the call that logs it.
        self._told: dict[tuple[str, int], dict[str, float]] = {}
        self._recovered: set[str] = set()  # the loggers whose last line was a recovery

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(record, "is_recovery", False):
            is_news = record.name not in self._recovered
            self._recovered.add(record.name)
            return is_news
        told = self._told.setdefault((record.pathname, record.lineno), {})
        for line, date in list(told.items()):
            if abs(record.created - date) >= _QUIET_SECONDS:  # the clock may be set back
                told.pop(line, None)  # another thread may have been first
        if record.getMessage() in told or len(told) >= _MOST_LINES_A_CALL:
            return False
        told[record.getMessage()] = record.created
        self._recovered.discard(record.name)
        return True


def start() -> None:
    _handler.setStream(sys.stderr)
    _handler.filters = [TwiceADay()]
    logging.getLogger().addHandler(_handler)
    logging.getLogger("pi_life").setLevel(logging.INFO)


@contextlib.contextmanager
def held_back() -> Iterator[None]:
    """While the picture is in the terminal, lines for that terminal wait."""
    if not sys.stderr.isatty():
        yield
        return
    _handler.setStream(held := io.StringIO())
    try:
        yield
    finally:
        _handler.setStream(sys.stderr)
        with contextlib.suppress(OSError):
            sys.stderr.write(held.getvalue())


def _tell_systemd(message: str) -> bool:
    """Whether it got through."""
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return False
    address = "\0" + address[1:] if address.startswith("@") else address
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.sendto(message.encode(), socket.MSG_DONTWAIT, address)
    except OSError:
        return False
    return True


def ask_for_more_time() -> None:
    """A start that is slow but getting on must not be taken for one that hangs."""
    _tell_systemd(f"EXTEND_TIMEOUT_USEC={_MORE_TIME_SECONDS * 10**6}")


class Watchdog:
    def __init__(self, status: str) -> None:
        """`status` is for `systemctl status`."""
        self._interval_seconds = float(os.environ.get("WATCHDOG_USEC") or math.inf) / 1e6 / 3
        self._message, self._due = "READY=1", -math.inf
        if status:
            self._message += f"\nSTATUS={' '.join(status.split())}"

    def report_if_due(self, now: float) -> float:
        if now >= self._due:
            if _tell_systemd(self._message):
                self._message = "WATCHDOG=1"
            self._due = now + self._interval_seconds
        return self._due
