"""A WLED matrix on the network, or any other receiver of the Distributed Display Protocol.

One thread sends frames, and another keeps in touch over HTTP. The loop waits for neither.
"""

import contextlib
import http.client
import logging
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from pi_life.displays import Handover
from pi_life.displays.curve import Curve, share_of_full_light
from pi_life.errors import DeviceError, InputError, printable
from pi_life.grid import Frame, Shape, size_text
from pi_life.settings import forms
from pi_life.settings.forms import Colour

_DDP_PORT = 4048
_MOST_PAYLOAD_BYTES = 1440  # 480 whole pixels
_HEADER = struct.Struct(">BBBBIH")  # flags, sequence, type, destination, offset, length
_VERSION_1, _PUSH = 0x40, 0x01
_NO_SEQUENCE = 0  # receivers disagree on how to count, and all take this
_RGB_8_BITS, _DEFAULT_DISPLAY = 0x0B, 1

_TIMEOUT_SECONDS = 2.0
_MOST_ANSWER_BYTES = 2**17

Answer = TypeVar("Answer")

_RESEND_SECONDS = 0.5  # WLED goes back to its own effect after 2.5 s of silence
_BETWEEN_FRAMES_SECONDS = 0.02  # it draws no more often than this
_FIRST_ANSWER_SECONDS, _GOODBYE_SECONDS = 0.5, 2.0  # the longest that a start or a stop waits
_ASK_AGAIN_SECONDS, _ASK_AGAIN_IF_ABSENT_SECONDS = 15.0, 1.0

# WLED gives as much light as it is sent, so the panel driver's curve is applied here.
_VALUES = np.arange(256)
_LINEAR = np.array([round(255 * share_of_full_light(v * 100 / 255)) for v in range(256)], np.uint8)
_LEAST_LIT = 2  # since its own brightness, a half when it is new, then scales that down
_LEAST_LIT_UNDER_ITS_GAMMA = 46  # which, at 2.8, comes to the same
_FOR_ITS_GAMMA = np.where(
    _LINEAR >= _LEAST_LIT, np.maximum(_VALUES, _LEAST_LIT_UNDER_ITS_GAMMA), _VALUES
).astype(np.uint8)


log = logging.getLogger(__name__)


def ddp_packets(pixels: bytes) -> Iterator[bytes]:
    for offset in range(0, len(pixels), _MOST_PAYLOAD_BYTES):
        payload = pixels[offset : offset + _MOST_PAYLOAD_BYTES]
        is_last = offset + len(payload) == len(pixels)
        flags = _VERSION_1 | _PUSH if is_last else _VERSION_1
        header = flags, _NO_SEQUENCE, _RGB_8_BITS, _DEFAULT_DISPLAY, offset, len(payload)
        yield _HEADER.pack(*header) + payload


class _InfoMatrix(msgspec.Struct):
    w: int
    h: int


class _InfoLeds(msgspec.Struct):
    matrix: _InfoMatrix | None = None


class _Info(msgspec.Struct):
    leds: _InfoLeds


class _Live(msgspec.Struct):
    no_gamma: bool = msgspec.field(name="no-gc", default=True)


class _Interfaces(msgspec.Struct):
    live: _Live


class _Config(msgspec.Struct):
    interfaces: _Interfaces = msgspec.field(name="if")


class WledClient:
    """Every call may take seconds, so none belongs on the loop's thread."""

    def __init__(self, host_and_port: str) -> None:
        self._host, self._port = forms.host_and_port(host_and_port)
        self.name = printable(host_and_port)

    def ddp_address(self) -> tuple[socket.AddressFamily, Any]:
        try:
            found = socket.getaddrinfo(self._host, _DDP_PORT, type=socket.SOCK_DGRAM)
        except OSError as error:
            raise DeviceError(f"its name is not known ({error.strerror})") from None
        family, _, _, _, address = min(found)  # IPv4 first, since WLED may have no other
        return family, address

    def shape(self) -> Shape:
        matrix = self._ask("/json/info", _Info).leds.matrix
        if matrix is None:
            raise DeviceError(
                "it is not set up as a 2D matrix. Do that in its settings, or set size"
            )
        try:
            forms.check_shape((matrix.h, matrix.w))
        except InputError:
            raise DeviceError(f"it says that it is {matrix.w}x{matrix.h}") from None
        return matrix.h, matrix.w

    def applies_gamma(self) -> bool:
        return not self._ask("/json/cfg", _Config).interfaces.live.no_gamma

    def hand_back(self) -> None:
        """To its own effects, which it would otherwise go back to after a few seconds."""
        with contextlib.suppress(DeviceError):
            self._call("POST", "/json/state", b'{"live":false}')

    def _ask(self, path: str, kind: type[Answer]) -> Answer:
        try:
            return msgspec.json.decode(self._call("GET", path), type=kind)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            raise DeviceError(f"its answer to {path} is not a WLED's") from None

    def _call(self, method: str, path: str, body: bytes | None = None) -> bytes:
        connection = http.client.HTTPConnection(self._host, self._port, timeout=_TIMEOUT_SECONDS)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            return connection.getresponse().read(_MOST_ANSWER_BYTES)
        except OSError as error:
            raise DeviceError(f"it does not answer ({error.strerror or error})") from None
        except http.client.HTTPException:
            raise DeviceError("its answer is not HTTP") from None
        finally:
            connection.close()


class Wled:
    frame_rate = 25.0
    curve = Curve.of((_LINEAR // _LEAST_LIT).tolist())

    def __init__(
        self, host: str, given: Shape | None, likely: Shape, resize: Callable[[Shape], None]
    ) -> None:
        """With no `given` shape it asks the device, and has the `likely` one until it answers."""
        self._device, self._resize = WledClient(host), resize
        self._asks_its_shape, self._its_shape = given is None, given
        self._address: tuple[socket.AddressFamily, Any] | None = None
        self._light_of_value = _LINEAR
        self._frames, self._asked, self._closed = Handover(), threading.Event(), threading.Event()
        threading.Thread(target=self._keep_in_touch, name="wled questions", daemon=True).start()
        self._asked.wait(_FIRST_ANSWER_SECONDS)
        self.shape = self._its_shape or likely
        self._sender = threading.Thread(target=self._send_frames, name="wled frames", daemon=True)
        self._sender.start()

    def show(self, frame: Frame, background: Colour) -> None:
        self._frames.put(frame)

    def close(self) -> None:
        self._closed.set()
        self._frames.close()
        self._sender.join(_GOODBYE_SECONDS)

    def _keep_in_touch(self) -> None:
        """It may come back with another address, size or gamma."""
        is_there = False
        while not self._closed.is_set():
            try:
                self._ask()
            except DeviceError as error:
                log.warning("WLED at %s: %s. The wall goes on.", self._device.name, error)
                is_there = False
            else:
                if not is_there and self._its_shape:
                    log.info("Sending %s to %s.", size_text(self._its_shape), self._device.name)
                is_there = True
            self._asked.set()
            self._closed.wait(_ASK_AGAIN_SECONDS if is_there else _ASK_AGAIN_IF_ABSENT_SECONDS)

    def _ask(self) -> None:
        address = self._device.ddp_address()
        if self._asks_its_shape:
            self._its_shape = self._device.shape()
        else:
            self._address = address  # a receiver that is no WLED may never answer
        with contextlib.suppress(DeviceError):
            self._light_of_value = _FOR_ITS_GAMMA if self._device.applies_gamma() else _LINEAR
        self._address = address

    def _send_frames(self) -> None:
        for frame in self._frames.latest(again_after_seconds=_RESEND_SECONDS):
            if self._its_shape and self._its_shape != frame.shape[:2]:
                self._resize(self._its_shape)
            elif self._address:
                self._transmit(frame, *self._address)
            time.sleep(_BETWEEN_FRAMES_SECONDS)
        if self._address:
            self._device.hand_back()

    def _transmit(self, frame: Frame, family: socket.AddressFamily, address: Any) -> None:
        try:
            with socket.socket(family, socket.SOCK_DGRAM) as udp:
                for packet in ddp_packets(self._light_of_value.take(frame).tobytes()):
                    udp.sendto(packet, address)
        except OSError as error:
            log.warning(
                "Cannot send to %s: %s. The wall goes on.", self._device.name, error.strerror
            )
