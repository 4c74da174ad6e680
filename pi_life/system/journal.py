"""This module sets up the log, and tells systemd that the wall is still running."""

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
# The limit for each logging call in that time, since a remote client may choose a line's words.
# It is high enough to report a whole folder of bad patterns.
_MOST_LINES_A_CALL = 500

# Pass this as `extra` to log a line again whenever its logger has logged anything else since.
RECOVERY = {"is_recovery": True}

_handler = logging.StreamHandler()


class TwiceADay(logging.Filter):
    """A log filter that lets a repeated message through only twice a day."""

    def __init__(self) -> None:
        # When each message was last logged, by the file and line number of the logging call.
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
    """Hold back log messages during the `with` block, so they do not spoil a terminal picture."""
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
    """Send a notification to systemd, and return whether it was sent."""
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
    """Ask systemd to extend its startup timeout, so that a slow start is not taken for a hang."""
    _tell_systemd(f"EXTEND_TIMEOUT_USEC={_MORE_TIME_SECONDS * 10**6}")


class Watchdog:
    def __init__(self, status: str) -> None:
        """Prepare to tell systemd that the wall is alive, with `status` for `systemctl status`."""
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
