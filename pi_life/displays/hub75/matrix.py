"""Drive LED panels with rpi-rgb-led-matrix, checking the setup first as a bad one crashes it."""

from types import ModuleType
from typing import Any

from PIL import Image

from pi_life.displays.curve import driver_curve
from pi_life.errors import DeviceError, SettingError
from pi_life.grid import Frame
from pi_life.settings.model import PanelSettings

_OPTIONS = {
    "led_gpio_mapping": "hardware_mapping",
    "led_rows": "rows",
    "led_cols": "cols",
    "led_chain": "chain_length",
    "led_parallel": "parallel",
    "led_pixel_mapper": "pixel_mapper_config",
    "led_brightness": "brightness",
    "led_pwm_bits": "pwm_bits",
    "led_pwm_lsb_nanoseconds": "pwm_lsb_nanoseconds",
    "led_pwm_dither_bits": "pwm_dither_bits",
    "led_slowdown_gpio": "gpio_slowdown",
    "led_scan_mode": "scan_mode",
    "led_multiplexing": "multiplexing",
    "led_row_addr_type": "row_address_type",
    "led_rgb_sequence": "led_rgb_sequence",
    "led_panel_type": "panel_type",
    "led_limit_refresh": "limit_refresh_rate_hz",
    "led_rp1_rio": "rp1_rio",
    "led_rp1_pio": "rp1_pio",
    "led_inverse": "inverse_colors",
    "led_show_refresh": "show_refresh_rate",
    "led_no_hardware_pulse": "disable_hardware_pulsing",
}

# The driver's quick path reads Pillow's memory as it was laid out in the system's Pillow,
# which it is built against. Under any other Pillow that can crash.
_SYSTEM_PILLOW = Image.__file__.startswith("/usr/lib/python3/dist-packages/")


class DeadMatrixError(DeviceError):
    """The LED driver failed to start. This error keeps the driver, as freeing it would crash."""

    leave_at_once = True

    def __init__(self, matrix: object) -> None:
        super().__init__(
            "The panel driver did not start; its own reason is on the line above. Run with sudo, "
            "check the led_ settings against your panel, and try 'sudo pi-life doctor'."
        )
        self.matrix = matrix


class Matrix:
    frame_rate = 25.0

    def __init__(self, driver: ModuleType, settings: PanelSettings) -> None:
        self._matrix = driver.RGBMatrix(options=options_for(driver, settings))
        try:
            # On a dead matrix only the quick path raises. With no pixels, any Pillow is safe there.
            self._matrix.SetImage(Image.new("RGB", (0, 0)))
        except Exception:  # the driver raises nothing narrower
            raise DeadMatrixError(self._matrix) from None
        self._canvas = self._matrix.CreateFrameCanvas()  # only once: canvases are never freed
        self.shape = self._canvas.height, self._canvas.width
        self.curve = driver_curve(settings.led_brightness, settings.led_pwm_bits)

    def show(self, frame: Frame, background: object) -> None:
        self._canvas.SetImage(Image.fromarray(frame), unsafe=_SYSTEM_PILLOW)
        self._canvas = self._matrix.SwapOnVSync(self._canvas)

    def close(self) -> None:
        self._canvas.Clear()
        self._matrix.SwapOnVSync(self._canvas)
        del self._canvas, self._matrix  # in this order; the destructor stops the refresh


def options_for(driver: ModuleType, settings: PanelSettings) -> Any:
    """Return the LED driver's options. Do not read them back: reading an unset one can crash."""
    options = driver.RGBMatrixOptions()
    options.drop_privileges = False  # we drop root later, once the controls' pins are open too
    for key, option in _OPTIONS.items():
        if (value := getattr(settings, key)) is not None:
            try:
                setattr(options, option, value)
            except AttributeError:
                cause = f"the installed driver has no option '{option}'. Leave this unset."
                raise SettingError(key, cause) from None
    return options
