"""Send frames to an LED matrix that runs WLED, or any other Distributed Display Protocol device.

Frames and status requests each have a thread, so the wall never waits for the network.
"""

import logging
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from pi_life.displays import Handover
from pi_life.displays.wled_device import Config, Info, WledClient, levels
from pi_life.errors import DeviceError
from pi_life.grid import Frame, Shape, size_text
from pi_life.settings.forms import Colour

_MOST_PAYLOAD_BYTES = 1440  # 480 whole pixels
_HEADER = struct.Struct(">BBBBIH")  # flags, sequence, type, destination, offset, length
_VERSION_1, _PUSH = 0x40, 0x01
_NO_SEQUENCE = 0  # receivers disagree on how to count, and all take this
_RGB_8_BITS, _DEFAULT_DISPLAY = 0x0B, 1

_RESEND_SECONDS = 0.5  # WLED goes back to its own effect after 2.5 s of silence
_BETWEEN_FRAMES_SECONDS = 0.02  # it draws no more often than this
_FIRST_ANSWER_SECONDS, _GOODBYE_SECONDS = 0.5, 2.0  # the longest that a start or a stop waits
# Each HTTP request can make the LEDs flash, so ask seldom unless the device is absent.
_ASK_AGAIN_SECONDS, _ASK_AGAIN_IF_ABSENT_SECONDS, _FIRST_RETRY_SECONDS = 180.0, 15.0, 1.0

log = logging.getLogger(__name__)


def ddp_packets(pixels: bytes) -> Iterator[bytes]:
    for offset in range(0, len(pixels), _MOST_PAYLOAD_BYTES):
        payload = pixels[offset : offset + _MOST_PAYLOAD_BYTES]
        is_last = offset + len(payload) == len(pixels)
        flags = _VERSION_1 | _PUSH if is_last else _VERSION_1
        header = flags, _NO_SEQUENCE, _RGB_8_BITS, _DEFAULT_DISPLAY, offset, len(payload)
        yield _HEADER.pack(*header) + payload


class Wled:
    frame_rate = 25.0

    def __init__(
        self, host: str, given: Shape | None, likely: Shape, resize: Callable[[Shape], None]
    ) -> None:
        """Start sending to the device. With no size `given`, use `likely` until it reports one."""
        self._device, self._resize = WledClient(host), resize
        self._asks_its_shape, self._its_shape = given is None, given
        self._address: tuple[socket.AddressFamily, Any] | None = None
        self._info: Info | None = None  # its last answer, unless it is absent
        self._has_config = False
        self._sent_for_value, self.curve = levels(None, Config())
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
        retry_seconds = _FIRST_RETRY_SECONDS
        while not self._closed.is_set():
            try:
                self._ask()
                wait_seconds, retry_seconds = _ASK_AGAIN_SECONDS, _FIRST_RETRY_SECONDS
            except DeviceError as error:
                may_be_no_wled = not self._asks_its_shape and self._address and not self._info
                if not may_be_no_wled:
                    log.warning("WLED at %s: %s. The wall goes on.", self._device.name, error)
                longest = _ASK_AGAIN_SECONDS if self._info else _ASK_AGAIN_IF_ABSENT_SECONDS
                wait_seconds = min(retry_seconds, longest)
                self._has_config, retry_seconds = False, 2 * wait_seconds
            self._asked.set()
            self._closed.wait(wait_seconds)

    def _ask(self) -> None:
        """Ask the LED device again for its address, size and config, in case it restarted."""
        before, self._info = self._info, None
        address = self._device.ddp_address()
        try:
            self._info = info = self._device.info()
            if self._asks_its_shape:
                self._its_shape = info.shape()
            if not self._has_config or (before and info.uptime < before.uptime):
                self._sent_for_value, self.curve = levels(info, self._device.config())
                self._has_config = True
                assert self._its_shape
                log.info("Sending %s to %s.", size_text(self._its_shape), self._device.name)
        finally:
            if self._its_shape:  # a receiver that is no WLED may never answer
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
                for packet in ddp_packets(self._sent_for_value.take(frame).tobytes()):
                    udp.sendto(packet, address)
        except OSError as error:
            log.warning(
                "Cannot send to %s: %s. The wall goes on.", self._device.name, error.strerror
            )
