"""Tells systemd that the wall is up, and then that its loop still turns."""

import contextlib
import math
import os
import socket


class Watchdog:
    def __init__(self, address: str) -> None:
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._interval = float(os.environ.get("WATCHDOG_USEC") or math.inf) / 1e6 / 3
        self._message, self._due = b"READY=1", -math.inf

    def report_if_due(self, now: float) -> float:
        if now >= self._due:
            with (
                contextlib.suppress(OSError),
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as s,
            ):
                s.sendto(self._message, socket.MSG_DONTWAIT, self._address)
                self._message = b"WATCHDOG=1"
            self._due = now + self._interval
        return self._due
