"""Every setting, with its default, its limits and what it is for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated as Is
from typing import Literal, TypeAlias

from msgspec import Struct, field

from pi_life.engine.rule import Edges, parse_rule
from pi_life.engine.seeding import Seeding
from pi_life.settings import forms

Style: TypeAlias = Literal["shades", "fate", "age", "lineage"]
Look: TypeAlias = Literal["leds", "squares"]
Mapping: TypeAlias = Literal[
    "regular", "adafruit-hat", "adafruit-hat-pwm", "regular-pi1", "classic", "classic-pi1"
]


@dataclass(frozen=True)
class About:
    help: str
    between: tuple[float, float] | None = None
    form: Callable[[str], object] | None = None
    live: bool = False  # the knob or a remote can change it, and the change is remembered
    flag: str | None = ""  # where it is not the setting's own name; None for no flag
    section: str | None = None  # the heading that starts here
    path: bool = False  # in the config file, relative to that file
    secret: bool = False


class Colours(Struct, frozen=True, forbid_unknown_fields=True):
    """A palette, as the owner writes one."""

    colours: tuple[str, ...]
    style: Style = "shades"
    trail: str | None = None


TICK_RANGE = (0.001, 600)
_PIN = (0, 27)


# fmt: off
class Settings(Struct, frozen=True):
    size: Is[str | None, About(
        "The board, as WIDTHxHEIGHT. Unset, it is 64x32; panels have their own size.",
        form=forms.size, section="Life")] = None
    edges: Is[Edges, About("Whether the edges join, or lie on a dead border.", live=True)] = "wrap"
    rule: Is[str, About(
        "A Life-like rule: B36/S23, 23/36, life, highlife, daynight, seeds or maze.",
        form=parse_rule, live=True)] = "B3/S23"
    tick: Is[float, About(
        "Seconds from one generation to the next.", TICK_RANGE, live=True)] = 2.4
    paused: Is[bool, About("Hold the board still.", live=True)] = False
    seeding: Is[Seeding, About("A new board is denser to the right, or even.")] = "gradient"
    density: Is[float | None, About(
        "The share of live cells in a new board. Unset: 0.22 gradient, 0.5 uniform.",
        (0, 1))] = None
    seed: Is[int | None, About(
        "Makes the run repeatable. The saved state is neither read nor written.",
        (0, 2**63 - 1))] = None
    gardener: Is[bool | None, About(
        "Keep the board lively with a rare small stamp. Unset: on, unless a pattern is given.",
        live=True)] = None

    pattern: Is[str | None, About(
        "Start from this pattern, a name or a file, under its own rule.",
        section="Patterns", path=True)] = None
    stamps: Is[tuple[str, ...], About(
        "The names or files that a touch picks from.", path=True)] = ("glider", "block", "blinker")
    stamp: Is[str, About(
        "What a touch stamps: 'random' for one of the stamps, or a pattern's name.",
        live=True)] = "random"
    patterns_folder: Is[str | None, About(
        "Files here join the library. Unset, it is 'patterns' beside the config file.",
        path=True)] = None

    on: Is[bool, About(
        "Whether the wall is lit.", live=True, flag="--on/--off", section="Picture")] = True
    brightness: Is[int, About("In percent.", (0, 100), live=True)] = 100
    palette: Is[str, About("mist, fate, ember, lineage or one of your own.", live=True)] = "mist"
    background: Is[str, About("The colour of dead cells.", form=forms.colour)] = "#000000"
    palettes: Is[dict[str, Colours], About(
        "Your own, by name. Each has colours, and a style: shades, fate, age or lineage.",
        flag=None)] = field(default_factory=dict)

    night: Is[Literal["off", "clock", "sun", "always"], About(
        "When the wall dims.", live=True, section="Night")] = "off"
    night_start: Is[str, About(
        "By the clock, it is night from this time.", form=forms.time_of_day, live=True)] = "22:00"
    night_end: Is[str, About(
        "By the clock, night ends at this time.", form=forms.time_of_day, live=True)] = "07:00"
    night_brightness: Is[int, About(
        "In percent, with a warm tint. 0 is fully black.", (0, 100), live=True)] = 30
    night_wake: Is[float, About("Seconds that a touch wakes the wall for.", (0, 86400))] = 120
    latitude: Is[float | None, About("For the sun: degrees north.", (-90, 90), live=True)] = None
    longitude: Is[float | None, About("For the sun: degrees east.", (-180, 180), live=True)] = None

    display: Is[Literal["auto", "matrix", "window", "terminal"], About(
        "auto is the matrix on a Pi with the driver, else a window, else the terminal.",
        section="Display")] = "auto"
    look: Is[Look, About("Cells in the window and in recordings.")] = "leds"
    cell_size: Is[int | None, About(
        "Pixels a cell in the window and in recordings. Unset, it suits the board.",
        (1, 64))] = None
    fit: Is[bool, About("Make the board fill the window, and follow its size.")] = False
    fullscreen: Is[bool, About("Open the window on the whole screen.")] = False

    controls: Is[bool, About("Read the knob and the touch pad.", section="Knob and pad")] = True
    pin_a: Is[int | None, About(
        "The knob's A (CLK), as a GPIO number. Unset pins suit the panel's mapping.", _PIN)] = None
    pin_b: Is[int | None, About("The knob's B (DT).", _PIN)] = None
    pin_push: Is[int | None, About("The knob's switch (SW).", _PIN)] = None
    pin_touch: Is[int | None, About("The touch pad or button.", _PIN)] = None
    half_step: Is[bool, About("For a knob that otherwise counts every second detent.")] = False
    reverse_knob: Is[bool, About("For a knob that otherwise slows down clockwise.")] = False
    touch_active_high: Is[bool, About("Turn off for a button wired to ground.")] = True

    led_rows: Is[int, About("Rows of one panel: an even number.", (8, 64), section="Panel")] = 32
    led_cols: Is[int, About("Columns of one panel.", (16, 1024))] = 64
    led_chain: Is[int, About("Panels in a chain.", (1, 64))] = 1
    led_parallel: Is[int, About("Chains side by side.", (1, 3))] = 1
    led_gpio_mapping: Is[Mapping, About("How the panel is wired to the Pi.")] = "regular"
    led_pixel_mapper: Is[str | None, About(
        "How the panels hang, as in 'U-mapper;Rotate:90'.", form=forms.pixel_mappers)] = None
    led_brightness: Is[int, About("A ceiling on the panel's light, in percent.", (1, 100))] = 100
    led_pwm_bits: Is[int, About("Fewer bits flicker less and show fewer shades.", (1, 11))] = 11
    led_pwm_lsb_nanoseconds: Is[int | None, About("The shortest pulse.", (50, 3000))] = None
    led_pwm_dither_bits: Is[int | None, About("Low bits shown by dithering.", (0, 2))] = None
    led_slowdown_gpio: Is[int | None, About("Raise it if the picture garbles.", (0, 10))] = None
    led_scan_mode: Is[int | None, About("0 is progressive, 1 interlaced.", (0, 1))] = None
    led_multiplexing: Is[int | None, About("For outdoor panels; 0 is direct.", (0, 22))] = None
    led_row_addr_type: Is[int | None, About("How the panel picks a row.", (0, 5))] = None
    led_rgb_sequence: Is[str | None, About(
        "For a panel with swapped colours, as in RBG.", form=forms.rgb_sequence)] = None
    led_panel_type: Is[Literal["FM6126A", "FM6127"] | None, About(
        "For panels whose chips need waking.")] = None
    led_limit_refresh: Is[int | None, About("A steady refresh rate in Hz.", (0, 10_000))] = None
    led_rp1_rio: Is[int | None, About("Pi 5, drivers until June 2026: 1 for RIO.", (0, 1))] = None
    led_rp1_pio: Is[int | None, About("Pi 5, later drivers: 1 for PIO.", (0, 1))] = None
    led_inverse: Is[bool, About("For a panel that shows a negative.")] = False
    led_show_refresh: Is[bool, About("Print the refresh rate, without end.")] = False
    led_no_hardware_pulse: Is[bool, About("Leave the Pi's sound alone, and flicker more.")] = False
    led_no_drop_privs: Is[bool, About("Stay root once the panel is set up.")] = False
    led_drop_priv_user: Is[str | None, About(
        "The user to become. Unset, it is the owner of the state folder.")] = None
    led_drop_priv_group: Is[str | None, About("The group to join. Unset, it is the user's.")] = None

    web: Is[str | None, About(
        "Serve the page for phones at HOST:PORT, as in 0.0.0.0:8080.",
        form=forms.address, section="Remotes")] = None
    mqtt_host: Is[str | None, About("The MQTT broker of Home Assistant.", form=forms.host)] = None
    mqtt_port: Is[int | None, About("Unset, it is 1883, or 8883 with TLS.", (1, 65535))] = None
    mqtt_user: Is[str | None, About("The user at the broker.")] = None
    mqtt_password: Is[str | None, About("That user's password.", flag=None, secret=True)] = None
    mqtt_tls: Is[bool, About("Use TLS, and check the broker's certificate.")] = False
    mqtt_ca: Is[str | None, About(
        "A certificate authority of your own, as a PEM file. It turns TLS on.", path=True)] = None
    mqtt_id: Is[str | None, About(
        "This wall's name in topics. Unset, it is the host name.", form=forms.topic_level)] = None
    mqtt_discovery_prefix: Is[str, About(
        "As set in Home Assistant.", form=forms.topic_level)] = "homeassistant"

    @property
    def gardening(self) -> bool:
        return self.pattern is None if self.gardener is None else self.gardener
# fmt: on
