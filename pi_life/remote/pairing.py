"""Lets one phone in, once, by a QR code that is on the wall for a minute."""

import hmac
import ipaddress
import logging
import math
import secrets
import socket
import threading

import numpy as np

from pi_life.grid import Cells
from pi_life.settings import forms
from pi_life.wall.commands import Send, ShowCode
from pi_life.wall.wall import Snapshot

_SECONDS = 60
_LETTERS, _CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 12
_MOST_GUESSES = 5
_LEAST_MARGIN_CELLS = 2  # of light round the code, without which a phone cannot read it
# Set aside for examples. Nothing is sent there: it only makes Linux pick the way out.
_ANY_FAR_ADDRESS = ("192.0.2.1", 9)

log = logging.getLogger(__name__)


def qr_code(text: str) -> Cells:
    """True is dark. In capitals, 47 letters fit 25x25."""
    import segno

    return np.array(segno.make_qr(text, error="L").matrix, bool)


class Pairing:
    def __init__(self, send: Send) -> None:
        self._send, self._lock = send, threading.Lock()
        self._requests = self._guesses_left = 0
        self._code, self._until = "", -math.inf

    def attend(self, wall: Snapshot) -> None:
        """In the loop's thread."""
        if wall.pairing_requests == self._requests or not wall.settings.remotes.web:
            return
        self._requests = wall.pairing_requests
        code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LETTERS))
        try:
            cells = qr_code(f"HTTP://{_numeric_address(wall.settings.remotes.web)}/P/{code}")
        except OSError as error:
            log.warning("No code for a phone: the wall is on no network (%s).", error.strerror)
            return
        if len(cells) + 2 * _LEAST_MARGIN_CELLS <= min(wall.world.shape):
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


def _numeric_address(web: str) -> str:
    """Since many phones cannot find a name that ends in .local."""
    host, port = forms.address(web)
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        address = ipaddress.ip_address("0.0.0.0")
    if not address.is_unspecified:
        return f"[{host}]:{port}" if address.version == 6 else f"{host}:{port}"
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ANY_FAR_ADDRESS)
        return f"{probe.getsockname()[0]}:{port}"
