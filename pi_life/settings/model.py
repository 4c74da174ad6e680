"""This module declares every setting, with its default, its limits and its help text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated as Is
from typing import Any, ClassVar, Literal, Self, TypeAlias, get_args

from msgspec import Struct, field, structs

from pi_life.engine.rule import Edges, parse_rule
from pi_life.life.seeding import Seeding
from pi_life.settings import forms
from pi_life.settings.forms import tidy_evening_time, tidy_time
from pi_life.settings.palettes import BUILT_IN, Palette


class SettingGroup(Struct, frozen=True):
    """A group of related settings. Each field is annotated with its help text and limits."""

    heading: ClassVar[str]


@dataclass(frozen=True)
class SettingInfo:
    help: str
    between: tuple[float, float] | None = None
    form: Callable[[str], object] | None = None  # parses the text, and raises if it is invalid
    tidy: Callable[[object], object] | None = None  # converts any spelling to the standard one
    choices: tuple[str, ...] = ()  # needed only if the type does not list them
    example: str = ""  # for messages, where there is no default to show
    live: bool = False  # the knob or a remote can change it, and the change is remembered
    everyday: bool = False  # listed by --help, and not only by --help-all
    flag: str | None = ""  # "" to derive it from the setting's name; None for no flag
    short_flag: str | None = None
    path: bool = False  # a path in the config file is relative to that file
    secret: bool = False


# fmt: off
class PanelSettings(SettingGroup, frozen=True):
    heading = "Panel"

    led_rows: Is[int, SettingInfo(
        "Rows of one panel: an even number.", (8, 64), short_flag="-r")] = 32
    led_cols: Is[int, SettingInfo("Columns of one panel.", (16, 1024))] = 64
    led_chain: Is[int, SettingInfo("Panels in a chain.", (1, 64), short_flag="-c")] = 1
    led_parallel: Is[int, SettingInfo("Chains side by side.", (1, 3), short_flag="-P")] = 1
    led_gpio_mapping: Is[str, SettingInfo(
        "How the panel is wired to the Pi.", short_flag="-m", choices=(
            "regular", "adafruit-hat", "adafruit-hat-pwm", "regular-pi1", "classic", "classic-pi1"),
        )] = "regular"
    led_pixel_mapper: Is[str | None, SettingInfo(
        "How the panels hang, as in 'U-mapper;Rotate:90'.", tidy=forms.tidy_pixel_mappers,
        example="Rotate:90")] = None
    led_brightness: Is[int, SettingInfo(
        "A ceiling on the panel's light, in percent.", (1, 100), short_flag="-b")] = 100
    led_pwm_bits: Is[int, SettingInfo(
        "Fewer bits flicker less and show fewer shades.", (1, 11), short_flag="-p")] = 11
    led_pwm_lsb_nanoseconds: Is[int | None, SettingInfo("The shortest pulse.", (50, 3000))] = None
    led_pwm_dither_bits: Is[int | None, SettingInfo("Low bits shown by dithering.", (0, 2))] = None
    led_slowdown_gpio: Is[int | None, SettingInfo(
        "Raise it if the picture garbles. Older drivers stop at 10.", (0, 60))] = None
    led_scan_mode: Is[int | None, SettingInfo("0 is progressive, 1 interlaced.", (0, 1))] = None
    led_multiplexing: Is[int | None, SettingInfo(
        "For outdoor panels; 0 is direct.", (0, 22))] = None
    led_row_addr_type: Is[int | None, SettingInfo("How the panel picks a row.", (0, 5))] = None
    led_rgb_sequence: Is[str | None, SettingInfo(
        "For a panel with swapped colours, as in RBG.", form=forms.rgb_sequence,
        example="RBG")] = None
    led_panel_type: Is[Literal["FM6126A", "FM6127"] | None, SettingInfo(
        "For a panel with one of these chips, which stays dark without it.",
        tidy=forms.tidy_panel_type)] = None
    led_limit_refresh: Is[int | None, SettingInfo(
        "A steady refresh rate in Hz.", (0, 10_000))] = None
    led_rp1_rio: Is[int | None, SettingInfo(
        "Pi 5, drivers until June 2026: 1 for RIO.", (0, 1))] = None
    led_rp1_pio: Is[int | None, SettingInfo("Pi 5, later drivers: 1 for PIO.", (0, 1))] = None
    led_inverse: Is[bool, SettingInfo("For a panel that shows a negative.")] = False
    led_show_refresh: Is[bool, SettingInfo("Keep printing the refresh rate.")] = False
    led_no_hardware_pulse: Is[bool, SettingInfo(
        "Lets the Pi's own sound stay on, at the cost of more flicker.")] = False
    led_no_drop_privs: Is[bool, SettingInfo("Stay root once the panel is set up.")] = False
    led_drop_priv_user: Is[str | None, SettingInfo(
        "The user to run as once the panel is set up. Unset, it is the owner of the state folder.",
        example="pi-life")] = None
    led_drop_priv_group: Is[str | None, SettingInfo(
        "The group to run as once the panel is set up. Unset, it is that user's.",
        example="pi-life")] = None
# fmt: on


Values: TypeAlias = dict[str, Any]  # keyed by each setting's name in the config file
Look: TypeAlias = Literal["leds", "squares"]
KnobMode: TypeAlias = Literal["speed", "brightness", "palette", "pattern", "across", "down"]

TICK_RANGE_SECONDS = (0.001, 600)
_GPIO_RANGE = (0, 27)


# fmt: off
class LifeSettings(SettingGroup, frozen=True):
    heading = "Life"

    size: Is[str | None, SettingInfo(
        "The board, as WIDTHxHEIGHT. Unset, it is 64x32; panels have their own size.",
        form=forms.size, example="64x32", everyday=True)] = None
    edges: Is[Edges, SettingInfo(
        "Whether opposite edges join, or all beyond them is dead.", live=True, everyday=True
        )] = "wrap"
    rule: Is[str, SettingInfo(
        "A Life-like rule: B36/S23, 23/36, life, highlife, daynight, seeds or maze.",
        form=parse_rule, live=True, everyday=True)] = "B3/S23"
    tick: Is[float, SettingInfo(
        "Seconds from one generation to the next.", TICK_RANGE_SECONDS,
        live=True, everyday=True)] = 2.4
    paused: Is[bool, SettingInfo("Hold the board still.", live=True)] = False
    seeding: Is[Seeding, SettingInfo(
        "How a new board is filled: denser to the right, evenly, or with a mirrored bloom.",
        everyday=True)] = "gradient"
    density: Is[float | None, SettingInfo(
        "The share of live cells in a new board. Unset, it suits the seeding and the rule.",
        (0, 1))] = None
    seed: Is[int | None, SettingInfo(
        "Makes the run repeatable. The saved wall is neither read nor written.",
        (0, 2**63 - 1), everyday=True)] = None
    gardener: Is[bool | None, SettingInfo(
        "Add a few cells at times, to keep Life going. Unset: on, unless a pattern is given.",
        live=True, everyday=True)] = None
    blooms: Is[bool, SettingInfo(
        "Let the gardener thin the board out and make it bloom, a few times a day.",
        live=True)] = True


class PatternSettings(SettingGroup, frozen=True):
    heading = "Patterns"

    pattern: Is[str | None, SettingInfo(
        "Start from this pattern, a name or a file, under its own rule.", path=True,
        example="acorn", everyday=True)] = None
    stamps: Is[tuple[str, ...], SettingInfo(
        "The patterns that a touch picks from: names or files.", path=True
        )] = ("glider", "block", "blinker")
    stamp: Is[str, SettingInfo(
        "What a touch stamps: 'random' for one of the stamps, or a pattern's name.",
        live=True)] = "random"
    patterns_folder: Is[str | None, SettingInfo(
        "Files here join the library. Unset, it is 'patterns' beside the config file.",
        path=True,
        example="patterns")] = None


class PictureSettings(SettingGroup, frozen=True):
    heading = "Picture"

    on: Is[bool, SettingInfo(
        "Whether the wall is lit.", live=True, flag="--on/--off")] = True
    brightness: Is[int, SettingInfo("In percent.", (0, 100), live=True, everyday=True)] = 100
    palette: Is[str, SettingInfo(
        "The colours: mist, fate, ember, lineage, aurora or a palette of your own.",
        live=True, everyday=True)] = "aurora"
    background: Is[str, SettingInfo("The colour of dead cells.", form=forms.colour)] = "#000000"
    palettes: Is[dict[str, Palette], SettingInfo(
        "Your own, by name. Each has colours, and a style: shades, fate, age, lineage or aurora.",
        flag=None)] = field(default_factory=dict)

    @property
    def is_lit(self) -> bool:
        return self.on and self.brightness > 0

    @property
    def all_palettes(self) -> dict[str, Palette]:
        return BUILT_IN | self.palettes


class NightSettings(SettingGroup, frozen=True):
    heading = "Night"

    night: Is[Literal["off", "clock", "sun", "always"], SettingInfo(
        "When the wall dims.", live=True, everyday=True)] = "off"
    night_start: Is[str, SettingInfo(
        "When night starts, if night is 'clock': as in 22:00 or 10pm.",
        tidy=tidy_evening_time, live=True)] = "22:00"
    night_end: Is[str, SettingInfo(
        "When night ends, if night is 'clock'.", tidy=tidy_time, live=True)] = "07:00"
    night_brightness: Is[int, SettingInfo(
        "In percent, with a warm tint. 0 is fully black.", (0, 100), live=True)] = 30
    night_wake: Is[float, SettingInfo("Seconds that a touch wakes the wall for.", (0, 86400))] = 120
    time_zone: Is[str | None, SettingInfo(
        "For the night and for aurora's colours. Unset, it is the machine's.",
        form=forms.time_zone, example="Europe/Paris", live=True)] = None
    latitude: Is[float | None, SettingInfo(
        "Where the wall is, if night is 'sun': degrees north.", (-90, 90), live=True)] = None
    longitude: Is[float | None, SettingInfo(
        "Where the wall is, if night is 'sun': degrees east.", (-180, 180), live=True)] = None


class DisplaySettings(SettingGroup, frozen=True):
    heading = "Display"

    display: Is[Literal["auto", "matrix", "piomatter", "wled", "window", "terminal"], SettingInfo(
        "auto picks matrix (an LED panel) on a Pi that has its driver, else a window, else the "
        "terminal. For the service, auto is matrix.", everyday=True)] = "auto"
    wled_host: Is[str | None, SettingInfo(
        "For the display wled: the device, as HOST or HOST:HTTP_PORT.", form=forms.host_and_port,
        example="wled-a1b2c3.local")] = None
    look: Is[Look, SettingInfo(
        "How cells are drawn in the window and in recordings.", everyday=True)] = "leds"
    cell_size: Is[int | None, SettingInfo(
        "A cell's width in pixels, in the window and in recordings. Unset, it suits the board.",
        (1, 64))] = None
    fit: Is[bool, SettingInfo(
        "Make the board fill the window, and follow its size.", everyday=True)] = False
    fullscreen: Is[bool, SettingInfo("Open the window on the whole screen.", everyday=True)] = False
    monitor: Is[int, SettingInfo("The monitor that the window opens on.", (1, 16))] = 1


class ControlSettings(SettingGroup, frozen=True):
    heading = "Knob and pad"

    controls: Is[bool, SettingInfo("Read the knob and the touch pad.")] = True
    knob_modes: Is[tuple[KnobMode, ...], SettingInfo(
        "The modes that pressing the knob steps through. It rests in the first. 'none' locks it."
        )] = get_args(KnobMode)
    home_after: Is[float, SettingInfo(
        "Seconds without input until a pause, or a very fast or slow speed, that was set at the "
        "knob is taken back. 0 is never.",
        (0, 31_536_000))] = 1800
    pin_a: Is[int | None, SettingInfo(
        "The knob's A (CLK), as a GPIO number. Unset, each pin is one that the panel leaves free.",
        _GPIO_RANGE)] = None
    pin_b: Is[int | None, SettingInfo("The knob's B (DT).", _GPIO_RANGE)] = None
    pin_push: Is[int | None, SettingInfo("The knob's switch (SW).", _GPIO_RANGE)] = None
    pin_touch: Is[int | None, SettingInfo("The touch pad or button.", _GPIO_RANGE)] = None
    half_step: Is[bool, SettingInfo(
        "For a knob that otherwise counts only every second notch.")] = False
    quarter_step: Is[bool, SettingInfo(
        "For a knob that otherwise counts only every fourth notch.")] = False
    reverse_knob: Is[bool, SettingInfo("For a knob that otherwise slows down clockwise.")] = False
    touch_active_high: Is[bool, SettingInfo("Turn off for a button wired to ground.")] = True

    @property
    def edges_a_detent(self) -> int:
        if self.quarter_step:
            return 1
        return 2 if self.half_step else 4


class RemoteSettings(SettingGroup, frozen=True):
    heading = "Remotes"

    web: Is[str | None, SettingInfo(
        "Serve the page for phones at HOST:PORT, as in [::]:8080.",
        form=forms.address, example="[::]:8080", everyday=True)] = None
    web_frame_origin: Is[str | None, SettingInfo(
        "One site that may show the page in a frame, as a Home Assistant card does.",
        form=forms.origin, example="http://homeassistant.local:8123")] = None
    mqtt_host: Is[str | None, SettingInfo(
        "The MQTT broker of Home Assistant, as HOST, HOST:PORT or a URL.",
        example="homeassistant.local", everyday=True)] = None
    mqtt_port: Is[int | None, SettingInfo(
        "The broker's port. Unset, it is 1883, or 8883 with TLS.", (1, 65535))] = None
    mqtt_user: Is[str | None, SettingInfo("The user at the broker.",
        example="wall")] = None
    mqtt_password: Is[str | None, SettingInfo("That user's password.", flag=None, secret=True,
        example="a secret")] = None
    mqtt_tls: Is[bool, SettingInfo("Use TLS, and check the broker's certificate.")] = False
    mqtt_ca: Is[str | None, SettingInfo(
        "A certificate authority of your own, as a PEM file. It turns TLS on.", path=True,
        example="ca.pem")] = None
    mqtt_id: Is[str | None, SettingInfo(
        "This wall's name in MQTT topics. Unset, the wall makes its own.", form=forms.topic_level,
        example="hall")] = None
    mqtt_discovery_prefix: Is[str, SettingInfo(
        "The discovery prefix that is set in Home Assistant.",
        form=forms.topic_prefix)] = "homeassistant"
# fmt: on


class Settings(Struct, frozen=True):
    life: LifeSettings = field(default_factory=LifeSettings)
    patterns: PatternSettings = field(default_factory=PatternSettings)
    picture: PictureSettings = field(default_factory=PictureSettings)
    night: NightSettings = field(default_factory=NightSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    controls: ControlSettings = field(default_factory=ControlSettings)
    panel: PanelSettings = field(default_factory=PanelSettings)
    remotes: RemoteSettings = field(default_factory=RemoteSettings)

    @property
    def gardening(self) -> bool:
        return self.patterns.pattern is None if self.life.gardener is None else self.life.gardener

    def value(self, key: str) -> Any:
        return getattr(getattr(self, GROUP_OF[key]), key)

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Return a copy of the settings with `values` applied, without checking them."""
        groups = structs.asdict(self)
        for key, value in values.items():
            groups[GROUP_OF[key]] = structs.replace(groups[GROUP_OF[key]], **{key: value})
        return type(self)(**groups)


GROUPS: dict[str, type[SettingGroup]] = Settings.__annotations__
GROUP_OF = {key: name for name, group in GROUPS.items() for key in group.__struct_fields__}
