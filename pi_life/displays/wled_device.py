"""Read a WLED LED controller's settings over HTTP, and work out how bright each pixel value is."""

import contextlib
import http.client
import socket
import time
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct, field

from pi_life.displays.curve import Curve, share_of_full_light
from pi_life.errors import DeviceError, InputError
from pi_life.grid import Bytes, Shape
from pi_life.settings import forms

_DDP_PORT = 4048
_TIMEOUT_SECONDS = 2.0
_MOST_ANSWER_BYTES = 2**17
_TRIES_WHILE_BUSY, _BUSY_SECONDS = 3, 0.1

_HUB75_OUTPUT_TYPES = range(64, 72)
_VERSIONS_WITH_A_HUB75_CURVE = ("16.0.0", "0.16.0")  # the second is its previews' number
_CHIPS_SHORT_OF_MEMORY = ("esp32", "esp32-s2")
_LEAST_LIT = 2  # WLED scales values by its own brightness, which is a half by default

_VALUES = np.arange(256)
# The light that a HUB75 panel's driver gives for each value, out of 255.
_PANEL_LIGHT = np.array([round(255 * share_of_full_light(v * 100 / 255)) for v in range(256)])

Answer = TypeVar("Answer")
_Exponent = Annotated[float, msgspec.Meta(gt=0, le=10)]


# ---- The parts of /json/info and /json/cfg that matter here, under WLED's own names ----


class _Matrix(Struct):
    w: int
    h: int


class _Leds(Struct):
    count: int = 0
    matrix: _Matrix | None = None


class Info(Struct):
    leds: _Leds
    ver: str = ""
    arch: str = ""
    uptime: int = 0

    def shape(self) -> Shape:
        matrix = self.leds.matrix
        if matrix is None:
            raise DeviceError(
                "it is not set up as a 2D matrix. Do that in its settings, or set size"
            )
        try:
            forms.check_shape((matrix.h, matrix.w))
        except InputError:
            raise DeviceError(f"it says that it is {matrix.w}x{matrix.h}") from None
        return matrix.h, matrix.w


class _Dmx(Struct, frozen=True):
    addr: int = 1


class _Live(Struct, frozen=True):
    no_gamma: bool = field(name="no-gc", default=True)
    respects_maps: bool = field(name="rlm", default=True)
    main_segment_only: bool = field(name="mso", default=False)
    offset: int = 0
    dmx: _Dmx = _Dmx()


class _Interfaces(Struct, frozen=True):
    live: _Live = _Live()


class _Gamma(Struct, frozen=True):
    col: _Exponent = 2.8  # 1 when gamma for colour is off
    val: _Exponent | None = None


class _Light(Struct, frozen=True):
    gc: _Gamma = _Gamma()


class _Output(Struct, frozen=True):
    type: int = 0
    pin: tuple[int, ...] = ()  # for HUB75: a panel's width and height, and how many are chained


class _Outputs(Struct, frozen=True):
    ins: tuple[_Output, ...] = ()


class _Hardware(Struct, frozen=True):
    led: _Outputs = _Outputs()


class Config(Struct, frozen=True):
    interfaces: _Interfaces = field(name="if", default=_Interfaces())
    light: _Light = _Light()
    hw: _Hardware = _Hardware()

    @property
    def hub75_panel(self) -> _Output | None:
        return next((one for one in self.hw.led.ins if one.type in _HUB75_OUTPUT_TYPES), None)

    def cures(self) -> list[str]:
        """Return advice on each setting of a WLED LED controller that would misplace pixels."""
        live = self.interfaces.live
        needed = {
            'turn "Respect LED maps" on': not live.respects_maps,
            'turn "Use main segment only" off': live.main_segment_only,
            'set "Realtime LED offset" to 0': live.offset != 0,
            'set "DMX start address" to 1': live.dmx.addr >= 3,  # a third of it is added
        }
        return [cure for cure, is_needed in needed.items() if is_needed]


class WledClient:
    """An HTTP client for a WLED LED controller. Calls are slow, so keep them off the main loop."""

    def __init__(self, address: str) -> None:
        self._host, self._port = forms.host_and_port(address)
        self.name = self._host if self._port == 80 else f"{self._host}:{self._port}"

    def ddp_address(self) -> tuple[socket.AddressFamily, Any]:
        try:
            found = socket.getaddrinfo(self._host, _DDP_PORT, type=socket.SOCK_DGRAM)
        except OSError as error:
            raise DeviceError(f"its name is not known ({error.strerror})") from None
        family, _, _, _, address = min(found)  # IPv4 first, since WLED may have no other
        return family, address

    def info(self) -> Info:
        return self._ask("/json/info", Info)

    def config(self) -> Config:
        return self._ask("/json/cfg", Config)

    def hand_back(self) -> None:
        """Tell the WLED controller to go back to its own light effects now, not after a delay."""
        with contextlib.suppress(DeviceError):
            self._call("POST", "/json/state", b'{"live":false}')

    def _ask(self, path: str, kind: type[Answer]) -> Answer:
        try:
            return msgspec.json.decode(self._call("GET", path), type=kind, strict=False)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            raise DeviceError(f"its answer to {path} is not a WLED's") from None

    def _call(self, method: str, path: str, body: bytes | None = None) -> bytes:
        for _ in range(_TRIES_WHILE_BUSY):
            status, answer = self._exchange(method, path, body)
            if status == http.client.OK:
                return answer
            if status != http.client.SERVICE_UNAVAILABLE:
                raise DeviceError(f"it refuses {path}, with status {status}")
            time.sleep(_BUSY_SECONDS)
        raise DeviceError("it is busy just now (status 503)")

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self._host, self._port, timeout=_TIMEOUT_SECONDS)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, response.read(_MOST_ANSWER_BYTES)
        except OSError as error:
            raise DeviceError(f"it does not answer ({error.strerror or error})") from None
        except http.client.HTTPException:
            raise DeviceError("its answer is not HTTP") from None
        finally:
            connection.close()


def levels(info: Info | None, config: Config) -> tuple[Bytes, Curve]:
    """Return a lookup table that makes a WLED device match our LED panel's brightness."""
    # Also return how much light each pixel value then gives.
    light = _light_of_sent(info, config)
    nearest = light[np.abs(np.subtract.outer(_PANEL_LIGHT, light)).argmin(axis=1)]
    # Of the values that give that light, send the middle one, in case the device rounds otherwise.
    middle = (light.searchsorted(nearest, "left") + light.searchsorted(nearest, "right") - 1) // 2
    sent = np.where(nearest == 0, 0, middle).astype(np.uint8)
    return sent, Curve.of((nearest // _LEAST_LIT).tolist())


def _light_of_sent(info: Info | None, config: Config) -> Bytes:
    light, gamma = _VALUES, config.light.gc
    if not config.interfaces.live.no_gamma and gamma.col != 1:
        light = np.rint(255 * (light / 255) ** (gamma.val or gamma.col)).astype(int)
    if info and config.hub75_panel:
        if info.ver.startswith(_VERSIONS_WITH_A_HUB75_CURVE):
            light = _PANEL_LIGHT[light]
        light = light - light % 2 ** (8 - _hub75_bits(info, config))
    return light.astype(np.uint8)


def cannot_dim(info: Info, config: Config) -> bool:
    """Return whether a WLED device has the bug (16.0.0, under 8-bit colour) that ruins dimming."""
    return info.ver.startswith(_VERSIONS_WITH_A_HUB75_CURVE) and _hub75_bits(info, config) < 8


def _hub75_bits(info: Info, config: Config) -> int:
    panel = config.hub75_panel
    if not panel or info.arch.lower() not in _CHIPS_SHORT_OF_MEMORY or len(panel.pin) < 3:
        return 8
    columns, rows, chain = panel.pin[:3]
    if rows < 64 or columns * chain <= 64:
        return 8
    return 4 if columns * chain <= 192 else 3
