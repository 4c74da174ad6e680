"""Give one phone access through a single-use QR code, which the wall shows for a minute."""

import contextlib
import hmac
import ipaddress
import logging
import math
import secrets
import threading

import numpy as np

from pi_life.grid import Cells
from pi_life.settings import forms
from pi_life.system.machine import Machine
from pi_life.wall.commands import Send, ShowCode
from pi_life.wall.wall import Snapshot

_SECONDS = 60
_LETTERS, _CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 12
_MOST_GUESSES = 5
_LEAST_MARGIN_CELLS = 2  # of light round the code, without which a phone cannot read it
_WIRED_OR_WI_FI = ("eth", "en", "wl")  # prefixes of real network interfaces, unlike a VPN's

log = logging.getLogger(__name__)


def qr_code(*parts: str) -> Cells:
    """Return a QR code of the joined texts, True for dark. Text in capitals takes less room."""
    import segno

    code = segno.make_qr(parts, error="L")  # type: ignore[arg-type]
    return np.array(code.matrix) > 0


class Pairing:
    def __init__(self, send: Send) -> None:
        self._send, self._lock = send, threading.Lock()
        self._requests = self._guesses_left = 0
        self._code, self._until = "", -math.inf

    def attend(self, wall: Snapshot) -> None:
        """Show a new QR code if one has been asked for. Call this from the main loop's thread."""
        if wall.pairing_requests == self._requests or not wall.settings.remotes.web:
            return
        self._requests = wall.pairing_requests
        code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LETTERS))
        address = _numeric_address(wall.settings.remotes.web)
        if address is None:
            log.warning("There is no code for a phone, since the wall is on no network.")
            return
        cells = qr_code("http", f"://{address}/P/{code}")  # some cameras do not open HTTP://
        if len(cells) + 2 * _LEAST_MARGIN_CELLS > min(wall.world.shape):
            log.warning("There is no code for a phone, since it does not fit on this board.")
            return
        with self._lock:
            self._code, self._until = code, wall.now + _SECONDS
            self._guesses_left = _MOST_GUESSES
        self._send(ShowCode(cells, _SECONDS))

    def admits(self, code: str, now: float) -> bool:
        with self._lock:
            if now >= self._until:
                return False
            guess = code.upper().encode(errors="replace")
            is_right = hmac.compare_digest(guess, self._code.encode())
            self._guesses_left -= 1
            if is_right or not self._guesses_left:
                self._until = -math.inf
                self._send(ShowCode(None))
            return is_right


def _numeric_address(web: str) -> str | None:
    """Return the phone page's URL by IP address, as many phones cannot look up a .local name."""
    import ifaddr

    host, port = forms.address(web)
    with contextlib.suppress(ValueError):
        if not ipaddress.ip_address(host).is_unspecified:
            return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    found = [
        (not adapter.name.startswith(_WIRED_OR_WI_FI), ipaddress.IPv4Address(one.ip))
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if one.is_IPv4 and Machine().read(f"/sys/class/net/{adapter.name}/operstate") != "down\n"
    ]
    usable = [
        (is_virtual, not ip.is_private, ip)
        for is_virtual, ip in found
        if not (ip.is_loopback or ip.is_link_local)
    ]
    return f"{min(usable)[-1]}:{port}" if usable else None
