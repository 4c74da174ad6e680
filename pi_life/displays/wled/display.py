"""Sends frames from one thread, and keeps in touch from another. The loop waits for neither."""

import contextlib
import logging
import socket
import threading
import time
from typing import Any

import numpy as np

from pi_life.arrays import Frame, Shape
from pi_life.commands import Resize, Send
from pi_life.curve import Curve
from pi_life.displays.handover import Handover
from pi_life.displays.wled import ddp
from pi_life.displays.wled.device import Device
from pi_life.errors import DeviceError
from pi_life.geometry import size_text
from pi_life.hub75.luminance import share_of_full_light
from pi_life.settings.forms import Colour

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


class Wled:
    frame_rate = 25.0
    curve = Curve.of((_LINEAR // _LEAST_LIT).tolist())

    def __init__(self, host: str, given: Shape | None, likely: Shape, send: Send) -> None:
        """With no `given` shape it asks the device, and has the `likely` one until it answers."""
        self._device, self._send = Device(host), send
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
                self._send(Resize(self._its_shape))
            elif self._address:
                self._transmit(frame, *self._address)
            time.sleep(_BETWEEN_FRAMES_SECONDS)
        if self._address:
            self._device.hand_back()

    def _transmit(self, frame: Frame, family: socket.AddressFamily, address: Any) -> None:
        try:
            with socket.socket(family, socket.SOCK_DGRAM) as udp:
                for packet in ddp.packets(self._light_of_value.take(frame).tobytes()):
                    udp.sendto(packet, address)
        except OSError as error:
            log.warning(
                "Cannot send to %s: %s. The wall goes on.", self._device.name, error.strerror
            )
