"""Tells systemd that the wall is up and how it is, and then that its loop still turns."""

import contextlib
import math
import os
import socket


class Watchdog:
    def __init__(self, address: str, status: str) -> None:
        """`status` is for `systemctl status`."""
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._interval_seconds = float(os.environ.get("WATCHDOG_USEC") or math.inf) / 1e6 / 3
        self._message, self._due = "READY=1", -math.inf
        if status:
            self._message += f"\nSTATUS={' '.join(status.split())}"

    def report_if_due(self, now: float) -> float:
        if now >= self._due:
            with (
                contextlib.suppress(OSError),
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
            ):
                systemd.sendto(self._message.encode(), socket.MSG_DONTWAIT, self._address)
                self._message = "WATCHDOG=1"
            self._due = now + self._interval_seconds
        return self._due
