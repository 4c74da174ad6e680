"""Every setting, with its default, its limits and what it is for, in the group that needs it."""

from collections.abc import Mapping
from typing import Annotated as Is
from typing import Any, Literal, Self, TypeAlias, get_args

from msgspec import Struct, field, structs

from pi_life.about import About, Group
from pi_life.engine.rule import Edges, parse_rule
from pi_life.hub75.settings import PanelSettings
from pi_life.life.seeding import Seeding
from pi_life.settings import forms
from pi_life.settings.palettes import BUILT_IN, Palette
from pi_life.settings.times import tidy_evening_time, tidy_time

Values: TypeAlias = dict[str, Any]  # by the key that the config file has
Look: TypeAlias = Literal["leds", "squares"]
KnobMode: TypeAlias = Literal["speed", "brightness", "palette", "pattern", "across", "down"]

TICK_RANGE_SECONDS = (0.001, 600)
_GPIO_RANGE = (0, 27)


# fmt: off
class LifeSettings(Group, frozen=True):
    heading = "Life"

    size: Is[str | None, About(
        "The board, as WIDTHxHEIGHT. Unset, it is 64x32; panels have their own size.",
        form=forms.size,
        example="64x32")] = None
    edges: Is[Edges, About(
        "Whether the edges join, or lie on a dead border.", live=True)] = "wrap"
    rule: Is[str, About(
        "A Life-like rule: B36/S23, 23/36, life, highlife, daynight, seeds or maze.",
        form=parse_rule, live=True)] = "B3/S23"
    tick: Is[float, About(
        "Seconds from one generation to the next.", TICK_RANGE_SECONDS,
        live=True)] = 2.4
    paused: Is[bool, About("Hold the board still.", live=True)] = False
    seeding: Is[Seeding, About("A new board is denser to the right, or even.")] = "gradient"
    density: Is[float | None, About(
        "The share of live cells in a new board. Unset, it suits the seeding and the rule.",
        (0, 1))] = None
    seed: Is[int | None, About(
        "Makes the run repeatable. The saved state is neither read nor written.",
        (0, 2**63 - 1))] = None
    gardener: Is[bool | None, About(
        "Keep the board lively with a rare small stamp. Unset: on, unless a pattern is given.",
        live=True)] = None


class PatternSettings(Group, frozen=True):
    heading = "Patterns"

    pattern: Is[str | None, About(
        "Start from this pattern, a name or a file, under its own rule.", path=True,
        example="acorn")] = None
    stamps: Is[tuple[str, ...], About(
        "The names or files that a touch picks from.", path=True)] = ("glider", "block", "blinker")
    stamp: Is[str, About(
        "What a touch stamps: 'random' for one of the stamps, or a pattern's name.",
        live=True)] = "random"
    patterns_folder: Is[str | None, About(
        "Files here join the library. Unset, it is 'patterns' beside the config file.",
        path=True,
        example="patterns")] = None


class PictureSettings(Group, frozen=True):
    heading = "Picture"

    on: Is[bool, About(
        "Whether the wall is lit.", live=True, flag="--on/--off")] = True
    brightness: Is[int, About("In percent.", (0, 100), live=True)] = 100
    palette: Is[str, About(
        "mist, fate, ember, lineage, aurora or one of your own.", live=True)] = "mist"
    background: Is[str, About("The colour of dead cells.", form=forms.colour)] = "#000000"
    palettes: Is[dict[str, Palette], About(
        "Your own, by name. Each has colours, and a style: shades, fate, age, lineage or aurora.",
        flag=None)] = field(default_factory=dict)

    @property
    def all_palettes(self) -> dict[str, Palette]:
        return BUILT_IN | self.palettes


class NightSettings(Group, frozen=True):
    heading = "Night"

    night: Is[Literal["off", "clock", "sun", "always"], About(
        "When the wall dims.", live=True)] = "off"
    night_start: Is[str, About(
        "By the clock, it is night from this time, as in 22:00 or 10pm.",
        tidy=tidy_evening_time, live=True)] = "22:00"
    night_end: Is[str, About(
        "By the clock, night ends at this time.", tidy=tidy_time, live=True)] = "07:00"
    night_brightness: Is[int, About(
        "In percent, with a warm tint. 0 is fully black.", (0, 100), live=True)] = 30
    night_wake: Is[float, About("Seconds that a touch wakes the wall for.", (0, 86400))] = 120
    latitude: Is[float | None, About("For the sun: degrees north.", (-90, 90), live=True)] = None
    longitude: Is[float | None, About("For the sun: degrees east.", (-180, 180), live=True)] = None


class DisplaySettings(Group, frozen=True):
    heading = "Display"

    display: Is[Literal["auto", "matrix", "piomatter", "wled", "window", "terminal"], About(
        "auto is the matrix on a Pi with its driver, else a window, else the terminal. "
        "For the service it is the matrix.")] = "auto"
    wled_host: Is[str | None, About(
        "For the display wled: the device, as HOST or HOST:HTTP_PORT.", form=forms.host_and_port,
        example="wled.local")] = None
    look: Is[Look, About("Cells in the window and in recordings.")] = "leds"
    cell_size: Is[int | None, About(
        "Pixels a cell in the window and in recordings. Unset, it suits the board.",
        (1, 64))] = None
    fit: Is[bool, About("Make the board fill the window, and follow its size.")] = False
    fullscreen: Is[bool, About("Open the window on the whole screen.")] = False


class ControlSettings(Group, frozen=True):
    heading = "Knob and pad"

    controls: Is[bool, About("Read the knob and the touch pad.")] = True
    knob_modes: Is[tuple[KnobMode, ...], About(
        "What a click steps through. The knob rests in the first. With none, it changes nothing."
        )] = get_args(KnobMode)
    home_after: Is[float, About(
        "Seconds without input until a pause or a wild speed from the knob eases back. 0 is never.",
        (0, 31_536_000))] = 1800
    pin_a: Is[int | None, About(
        "The knob's A (CLK), as a GPIO number. Unset pins suit the panel's mapping.",
        _GPIO_RANGE)] = None
    pin_b: Is[int | None, About("The knob's B (DT).", _GPIO_RANGE)] = None
    pin_push: Is[int | None, About("The knob's switch (SW).", _GPIO_RANGE)] = None
    pin_touch: Is[int | None, About("The touch pad or button.", _GPIO_RANGE)] = None
    half_step: Is[bool, About("For a knob that otherwise counts every second detent.")] = False
    quarter_step: Is[bool, About("For a knob that otherwise counts every fourth detent.")] = False
    reverse_knob: Is[bool, About("For a knob that otherwise slows down clockwise.")] = False
    touch_active_high: Is[bool, About("Turn off for a button wired to ground.")] = True

    @property
    def edges_a_detent(self) -> int:
        if self.quarter_step:
            return 1
        return 2 if self.half_step else 4


class RemoteSettings(Group, frozen=True):
    heading = "Remotes"

    web: Is[str | None, About(
        "Serve the page for phones at HOST:PORT, as in 0.0.0.0:8080.",
        form=forms.address,
        example="0.0.0.0:8080")] = None
    mqtt_host: Is[str | None, About("The MQTT broker of Home Assistant.", form=forms.host,
        example="homeassistant.local")] = None
    mqtt_port: Is[int | None, About("Unset, it is 1883, or 8883 with TLS.", (1, 65535))] = None
    mqtt_user: Is[str | None, About("The user at the broker.",
        example="wall")] = None
    mqtt_password: Is[str | None, About("That user's password.", flag=None, secret=True,
        example="a secret")] = None
    mqtt_tls: Is[bool, About("Use TLS, and check the broker's certificate.")] = False
    mqtt_ca: Is[str | None, About(
        "A certificate authority of your own, as a PEM file. It turns TLS on.", path=True,
        example="ca.pem")] = None
    mqtt_id: Is[str | None, About(
        "This wall's name in topics. Unset, the wall makes its own.", form=forms.topic_level,
        example="hall")] = None
    mqtt_discovery_prefix: Is[str, About(
        "As set in Home Assistant.", form=forms.topic_prefix)] = "homeassistant"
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
        """With `values` put in, unchecked."""
        groups = structs.asdict(self)
        for key, value in values.items():
            groups[GROUP_OF[key]] = structs.replace(groups[GROUP_OF[key]], **{key: value})
        return type(self)(**groups)


GROUPS: dict[str, type[Group]] = Settings.__annotations__
GROUP_OF = {key: name for name, group in GROUPS.items() for key in group.__struct_fields__}
