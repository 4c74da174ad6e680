"""What a WLED says about itself over HTTP."""

import contextlib
import http.client
import socket
from typing import Any, TypeVar

import msgspec

from pi_life.arrays import Shape
from pi_life.displays.wled import ddp
from pi_life.errors import DeviceError, InputError, printable
from pi_life.settings import forms

_TIMEOUT_SECONDS = 2.0
_MOST_ANSWER_BYTES = 2**17

Answer = TypeVar("Answer")


class _Matrix(msgspec.Struct):
    w: int
    h: int


class _Leds(msgspec.Struct):
    matrix: _Matrix | None = None


class _Info(msgspec.Struct):
    leds: _Leds


class _Live(msgspec.Struct):
    no_gamma: bool = msgspec.field(name="no-gc", default=True)


class _Interfaces(msgspec.Struct):
    live: _Live


class _Config(msgspec.Struct):
    interfaces: _Interfaces = msgspec.field(name="if")


class Device:
    """Every call may take seconds, so none belongs on the loop's thread."""

    def __init__(self, host_and_port: str) -> None:
        self._host, self._port = forms.host_and_port(host_and_port)
        self.name = printable(host_and_port)

    def ddp_address(self) -> tuple[socket.AddressFamily, Any]:
        try:
            found = socket.getaddrinfo(self._host, ddp.PORT, type=socket.SOCK_DGRAM)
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
