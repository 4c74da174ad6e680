"""A strict stand-in for the panel driver. It fails as the real one does: by killing the process.

Put this folder on PYTHONPATH and set GPIOZERO_PIN_FACTORY=mock to run the matrix path anywhere.
STANDIN_FAULT=no-device makes it fail to start. STANDIN_PICTURE=FILE.npy keeps the last picture.
"""

import os
import signal
import sys
import weakref

import numpy as np

CHAINS = {
    "regular": 3,
    "classic": 3,
    "adafruit-hat": 1,
    "adafruit-hat-pwm": 1,
    "regular-pi1": 1,
    "classic-pi1": 1,
}
NUMBERS = {  # default, bits, valid
    "rows": (32, 8, range(8, 65, 2)),
    "cols": (32, 32, range(16, 2**32)),
    "chain_length": (1, 8, range(1, 256)),
    "parallel": (1, 8, range(1, 4)),
    "brightness": (100, 8, range(1, 101)),
    "pwm_bits": (11, 8, range(1, 12)),
    "pwm_dither_bits": (0, 8, range(3)),
    "pwm_lsb_nanoseconds": (130, 32, range(50, 3001)),
    "scan_mode": (0, 8, range(2)),
    "multiplexing": (0, 8, range(23)),
    "row_address_type": (0, 8, range(6)),
    "limit_refresh_rate_hz": (0, 31, range(2**31)),
    "gpio_slowdown": (1, 8, range(11)),
    "rp1_rio": (0, 8, range(2)),
    "daemon": (0, 8, range(1)),
    "drop_privileges": (1, 8, range(2)),
}
TEXTS = {
    "hardware_mapping": b"regular",
    "led_rgb_sequence": b"RGB",
    "pixel_mapper_config": None,
    "panel_type": None,
    "drop_priv_user": b"daemon",
    "drop_priv_group": b"daemon",
}
SWITCHES = ("disable_hardware_pulsing", "show_refresh_rate", "inverse_colors")

on_swap = []  # functions that are called with each picture as it goes on show
started = []  # the options of each matrix


def crash():
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)
    signal.raise_signal(signal.SIGSEGV)


class RGBMatrixOptions:
    numbers = NUMBERS

    def __init__(self):
        numbers = {name: default for name, (default, _, _) in self.numbers.items()}
        self.__dict__["values"] = numbers | TEXTS | dict.fromkeys(SWITCHES, False)

    def __setattr__(self, name, value):
        if name not in self.values:
            raise AttributeError(name)
        if name in self.numbers and not 0 <= value < 2 ** self.numbers[name][1]:
            raise OverflowError(name)
        self.values[name] = value.encode() if name in TEXTS else int(value)

    def __getattr__(self, name):
        if name not in self.values:
            raise AttributeError(name)
        return crash() if self.values[name] is None else self.values[name]


class NewerOptions(RGBMatrixOptions):
    """As from June 2026. Put it in the place of RGBMatrixOptions."""

    numbers = NUMBERS | {"gpio_slowdown": (1, 8, range(61)), "rp1_pio": (0, 8, range(2))}
    del numbers["rp1_rio"]
    rp1_pio = property(lambda self: self.values["rp1_pio"])


class FrameCanvas:
    def __init__(self, matrix, pixels):
        self._matrix, self._pixels = weakref.ref(matrix), pixels

    @property
    def pixels(self):
        return self._pixels if self._matrix() else crash()

    width = property(lambda self: self.pixels.shape[1])
    height = property(lambda self: self.pixels.shape[0])

    def SetImage(self, image, offset_x=0, offset_y=0, unsafe=True):  # noqa: N802
        if image.mode != "RGB":
            raise Exception("Only RGB images are supported")
        area = self.pixels[offset_y:, offset_x:][: image.height, : image.width]
        area[:] = np.asarray(image)[: area.shape[0], : area.shape[1]]

    def Clear(self):  # noqa: N802
        self.pixels[:] = 0


class RGBMatrix(FrameCanvas):
    def __init__(self, rows=0, chains=0, parallel=0, options=None):
        values = options.values
        started.append(values)
        self._canvases, self._pixels = 0, None
        limits = options.numbers.items()
        invalid = [name for name, (_, _, valid) in limits if values[name] not in valid]
        if invalid or os.environ.get("STANDIN_FAULT") == "no-device":
            print(f"stand-in: cannot start ({invalid or 'no device'})", file=sys.stderr)
            return
        if values["parallel"] > CHAINS.get(values["hardware_mapping"].decode(), 0):
            os.abort()
        height, width = values["rows"] * values["parallel"], values["cols"] * values["chain_length"]
        for mapper in (values["pixel_mapper_config"] or b"").decode().lower().split(";"):
            if mapper in ("rotate:90", "rotate:270"):
                height, width = width, height
            elif mapper.startswith("remap:"):
                width, height = map(int, mapper[6:].partition("|")[0].split(","))
            elif mapper == "u-mapper":
                height, width = 2 * height, width // 2
        self._pixels = np.zeros((height, width, 3), np.uint8)

    @property
    def pixels(self):
        return crash() if self._pixels is None else self._pixels

    def SetImage(self, image, offset_x=0, offset_y=0, unsafe=True):  # noqa: N802
        if self._pixels is None and unsafe:  # the safe path asks for the width first, and crashes
            raise Exception("Canvas was destroyed or not initialized")
        super().SetImage(image, offset_x, offset_y, unsafe)

    def CreateFrameCanvas(self):  # noqa: N802
        self._canvases += 1
        assert self._canvases == 1, "each canvas is a leak"
        return FrameCanvas(self, np.zeros_like(self.pixels))

    def SwapOnVSync(self, canvas, framerate_fraction=1):  # noqa: N802
        assert framerate_fraction == 1, "a longer wait holds the GIL"
        assert canvas.pixels is not self.pixels, "that was drawn on while it was on show"
        previous, self._pixels = self.pixels, canvas.pixels
        if path := os.environ.get("STANDIN_PICTURE"):
            np.save(f"{path}.new.npy", self._pixels)
            os.replace(f"{path}.new.npy", path)  # so that a reader never meets half of it
        for watcher in on_swap:
            watcher(self._pixels.copy())
        return FrameCanvas(self, previous)

    def __del__(self):
        if self._pixels is None:
            crash()
