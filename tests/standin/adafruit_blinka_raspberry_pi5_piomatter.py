"""A strict stand-in for Piomatter 1.0.0. It fails where the real one does, and in the same way.

Put this folder on PYTHONPATH and set GPIOZERO_PIN_FACTORY=mock to run the piomatter path anywhere.
STANDIN_FAULT is no-device (it exits), no-memory (it raises) or transfer (show() raises).
STANDIN_PICTURE=FILE.npy keeps the last picture. What pi-life does not use is left out.
"""

import enum
import errno
import os

import numpy as np

Colorspace = enum.Enum("Colorspace", ["RGB888Packed"])
Pinout = enum.Enum("Pinout", ["AdafruitMatrixBonnet"])

DUTIES = np.array([max(value, round(1023 * (value / 255) ** 2.2)) for value in range(256)])

on_swap = []  # functions that are called with each picture: the chain laid out straight
started = []  # the geometry of each matrix


class Geometry:
    def __init__(self, width, height, n_addr_lines, *, n_planes=10, n_temporal_planes=2):
        numbers = (width, height, n_addr_lines, n_planes, n_temporal_planes)
        if not all(isinstance(number, int | np.integer) and number >= 0 for number in numbers):
            raise TypeError("incompatible constructor arguments")
        rows = 2 << n_addr_lines
        if width * height % rows:
            raise RuntimeError("the pixels do not share out among the row addresses")
        if height % rows:
            raise ValueError("the height is not a whole number of panels")
        if not 1 <= n_planes <= 10:
            raise ValueError("n_planes out of range")
        if n_temporal_planes > 1 and n_temporal_planes >= n_planes:
            raise ValueError("too many temporal planes")
        assert height == rows, "the real one would take this for a serpentine stack"
        self.width, self.height, self.n_addr_lines, self.n_planes, self.n_temporal_planes = numbers

    def light(self, picture):
        """Pixel clocks for which each LED is on, as counted in the real one's undithered output."""
        assert self.n_temporal_planes < 2
        shortest = -(-self.width // 2 ** (self.n_planes - 1))
        light = 0
        for plane in range(self.n_planes):
            clocks = shortest << plane
            clocks += 3 if clocks <= self.width else -1
            light += clocks * (DUTIES[picture] >> (10 - self.n_planes + plane) & 1)
        return light


class PioMatter:
    def __init__(self, colorspace, pinout, framebuffer, geometry):
        if (type(colorspace), type(pinout), type(geometry)) != (Colorspace, Pinout, Geometry):
            raise TypeError("incompatible constructor arguments")
        memory = memoryview(framebuffer)
        if memory.nbytes != geometry.width * geometry.height * 3:
            raise RuntimeError("the framebuffer has the wrong size")
        assert memory.c_contiguous, "the real one would read the wrong memory"
        if geometry.n_addr_lines > 5:
            raise RuntimeError("too many address lines requested")
        self._fault = os.environ.get("STANDIN_FAULT")
        if self._fault == "no-device":
            print("stand-in: cannot open the PIO device", flush=True)
            os._exit(1)
        if self._fault == "no-memory":
            raise RuntimeError("pio_sm_config_xfer")
        started.append(geometry)
        self._pixels = np.frombuffer(memory, np.uint8).reshape(geometry.height, geometry.width, 3)

    def show(self):
        if self._fault == "transfer":
            raise OSError(errno.ETIMEDOUT, os.strerror(errno.ETIMEDOUT))
        if path := os.environ.get("STANDIN_PICTURE"):
            np.save(path, self._pixels)
        for watcher in on_swap:
            watcher(self._pixels.copy())
