"""These functions parse settings such as sizes, colours and times, or say what is allowed."""

import functools
import re
import unicodedata
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import unquote

from PIL import ImageColor

from pi_life.errors import InputError
from pi_life.grid import MOST_BOARD_CELLS, MOST_BOARD_SIDE, Shape

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

Colour: TypeAlias = tuple[int, int, int]

_HOST_NAME = r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?"  # words joined by dots; IPv4 fits too
_IPV6_ADDRESS = r"[0-9A-Fa-f]*:[0-9A-Fa-f]*:[\w:.%]*"  # two colons at least
_HOST_AND_PORT = rf"(?P<host>{_HOST_NAME}|\[{_IPV6_ADDRESS}\])(?::(?P<port>[0-9]{{1,5}}))?"
_BROKER = re.compile(
    rf"""
    (?: (?: mqtt | tcp | (?P<tls> mqtts | ssl | tls ) ) :// | (?! [^:]*:/ ) )
    (?: (?P<user> [^:]* ) (?: :(?P<password> .* ) )? @ )?
    {_HOST_AND_PORT} /?
    """,
    re.VERBOSE | re.IGNORECASE,
)

LACKED_BY_THE_BINDING = ("led_no_busy_waiting", "led_daemon")  # flags of the driver's C++ demos

_LONGEST_ZONE_NAME = 64  # no real one comes near it
_NUMBER = r"[-+]?[0-9]{1,6}"
_MAPPERS = {
    "rotate": rf"(:{_NUMBER})?",
    "mirror": r"(:[hv])?",
    "u-mapper": r"",
    "v-mapper": r"(:z)?",
    "stacktorow": r"(:[zf, ]*)?",
    "remap": rf":{_NUMBER},{_NUMBER}(\|{_NUMBER},{_NUMBER}[neswx])+\|?",
}
_MAPPER_EXAMPLES = (
    "Give the driver's mappers, joined by semicolons: Rotate:90 (or 180, 270), Mirror:H (or V), "
    "U-mapper, V-mapper (or V-mapper:Z), StackToRow, or Remap:128,32|0,0n|64,0s, which is the "
    "wall's size and then each panel's place and way up (n, e, s, w, or x for unused)."
)

_WORDS = {"midnight": "00:00", "noon": "12:00", "midday": "12:00"}
_TIME = re.compile(
    r"""
    (?P<hour> [0-9]{1,2}? )
    (?:
        (?: [ ]?[:.,;h][ ]? | [ ]? ) (?P<minute> [0-5][0-9] )   # 22:30, 22.30, 22h30, 2230
        (?: :[0-5][0-9] )?                                      # seconds, which are dropped
    )?
    [ ]?
    (?: (?P<half> [ap] ) \.?[ ]?m?\.? | h | hrs | uhr )?        # 10pm, 10 p.m., 22h
    """,
    re.VERBOSE,
)
_TIME_EXAMPLES = 'Give a time such as "22:00" or "10pm".'
_COULD_BE_EVENING_HOURS = range(6, 13)


def size(text: str) -> Shape:
    match = re.fullmatch(r"([0-9]{1,9}) *[xX] *([0-9]{1,9})", text)
    if not match:
        raise InputError("Give a width and a height, as in 64x32.")
    shape = int(match[2]), int(match[1])
    check_shape(shape)
    return shape


def check_shape(shape: Shape) -> None:
    if min(shape) < 1 or max(shape) > MOST_BOARD_SIDE or shape[0] * shape[1] > MOST_BOARD_CELLS:
        raise InputError(
            f"A board has 1 to {MOST_BOARD_SIDE:,} cells a side and at most "
            f"{MOST_BOARD_CELLS:,} in all, so it cannot be {shape[1]}x{shape[0]}."
        )


def colour(text: str) -> Colour:
    if re.fullmatch(r"[0-9A-Fa-f]{6}", text):
        text = f"#{text}"
    try:
        channels = ImageColor.getrgb(text)
        red, green, blue = bytes(channels)  # which refuses rgb(300, 0, 0), and transparency
    except ValueError:
        raise InputError("Give a colour, as in #10141c or navy.") from None
    return red, green, blue


def address(text: str) -> tuple[str, int]:
    match = re.fullmatch(rf"({_HOST_NAME}|\[{_IPV6_ADDRESS}\]):([0-9]{{1,5}})", text)
    if not match or not 0 < int(match[2]) < 2**16:
        raise InputError("Give HOST:PORT: [::]:8080 for your network, 127.0.0.1:8080 for here.")
    return match[1].strip("[]"), int(match[2])


def host_and_port(text: str) -> tuple[str, int]:
    """Return a web server's host and port. The text may be a URL copied from a browser."""
    match = re.fullmatch(rf"(?:http://)?{_HOST_AND_PORT}(?:[/?#][^@]*)?", text.lower())
    if not match or not 0 < int(match["port"] or 80) < 2**16:
        raise InputError("Give a name or an address, as in wled-a1b2c3.local or 192.168.1.9:80.")
    return match["host"].strip("[]"), int(match["port"] or 80)


def broker(text: str) -> dict[str, object]:
    """Return the MQTT settings that are given by a broker's name, HOST:PORT or URL."""
    if re.fullmatch(_IPV6_ADDRESS, text):
        return {"mqtt_host": text}
    match = _BROKER.fullmatch(text)
    if not match:
        raise InputError(
            "Give a name or an address, as in homeassistant.local, 192.168.1.9:1883 or "
            "mqtt://USER:PASSWORD@HOST:PORT. For TLS write mqtts://. WebSockets are not spoken."
        )
    values = {
        "mqtt_host": match["host"].strip("[]"),
        "mqtt_port": int(match["port"]) if match["port"] else None,
        "mqtt_user": unquote(match["user"]) if match["user"] else None,
        "mqtt_password": unquote(match["password"]) if match["password"] else None,
        "mqtt_tls": True if match["tls"] else None,
    }
    return {key: value for key, value in values.items() if value is not None}


def origin(text: str) -> None:
    if not re.fullmatch(rf"https?://(?a:{_HOST_NAME}|\[{_IPV6_ADDRESS}\])(:[0-9]{{1,5}})?/?", text):
        raise InputError("Give one site, with no path, as in http://homeassistant.local:8123.")


@functools.lru_cache(maxsize=8)
def time_zone(name: str) -> "ZoneInfo":
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name[:_LONGEST_ZONE_NAME])
    except (LookupError, ValueError, OSError):
        raise InputError("Give a zone's name, with its capitals, as in Europe/Paris.") from None


def topic_prefix(text: str) -> None:
    if len(text) > 200 or not re.fullmatch(r"[A-Za-z0-9_.-]+(/[A-Za-z0-9_.-]+)*", text):
        raise InputError("Give a topic with no wildcard, as in homeassistant or home/discovery.")


def topic_level(text: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", text):
        raise InputError("Give up to 40 letters, digits, hyphens and underscores.")


def rgb_sequence(text: str) -> None:
    if sorted(text.upper()) != sorted("RGB"):
        raise InputError("Give R, G and B once each, as in RBG.")


def tidy_pixel_mappers(given: object) -> str:
    """Check the LED panel layout option, and remove spaces, which the driver cannot handle."""
    mappers = ["".join(mapper.split()).removesuffix(":") for mapper in str(given).split(";")]
    for mapper in filter(None, mappers):
        name, colon, argument = mapper.lower().partition(":")
        if name not in _MAPPERS or not re.fullmatch(_MAPPERS[name], colon + argument):
            raise InputError(_MAPPER_EXAMPLES)
        if name == "rotate" and int(argument or 0) not in range(-360, 721, 90):
            raise InputError(_MAPPER_EXAMPLES)
    return ";".join(filter(None, mappers))


def remapped_panels(mappers: str) -> list[int]:
    """Return how many LED panels are listed in each "Remap" part of the panel layout option."""
    remaps = [mapper for mapper in mappers.lower().split(";") if mapper.startswith("remap")]
    return [remap.removesuffix("|").count("|") for remap in remaps]


def tidy_panel_type(given: object) -> str | None:
    """Check the name of the LED panel's chip and return it in capitals, or None if empty."""
    name = str(given).upper()
    if name in ("FM6126A", "FM6127", ""):
        return name or None
    if name == "FM6126":
        raise InputError("Did you mean 'FM6126A'?")
    raise InputError("Only FM6126A and FM6127 chips need it. For any other, leave it unset.")


def tidy_time(given: object) -> str:
    """Return a time of day, written in any common way, in the form "22:00"."""
    if isinstance(given, float):
        raise InputError(f"It could mean minutes or a share of an hour. {_TIME_EXAMPLES}")
    text = " ".join(unicodedata.normalize("NFKC", str(given)).lower().split())
    if text.removeprefix("12 ") in _WORDS:
        return _WORDS[text.removeprefix("12 ")]
    match = _TIME.fullmatch(text)
    if not match:
        raise InputError(_TIME_EXAMPLES)
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if hour * 60 + minute > 24 * 60:
        raise InputError(f"The day ends at 24:00. {_TIME_EXAMPLES}")
    if match["half"] == "a" and hour > 12:
        raise InputError(f"{hour} o'clock is not in the morning. {_TIME_EXAMPLES}")
    if match["half"] == "p" and hour in (0, 24):
        raise InputError(f"{hour} o'clock is not in the afternoon. {_TIME_EXAMPLES}")
    if match["half"] == "a":
        hour %= 12
    elif match["half"] == "p" and hour < 12:
        hour += 12
    return f"{hour % 24:02}:{minute:02}"


def tidy_evening_time(given: object) -> str:
    """Return a time in the form "22:00", but refuse a bare hour such as "10" as ambiguous."""
    text = str(given).strip()
    if text in map(str, _COULD_BE_EVENING_HOURS):
        raise InputError(f'It could be morning or evening. Give "{text}am" or "{text}pm".')
    return tidy_time(given)


def minutes_after_midnight(tidy: str) -> int:
    hour, minute = tidy.split(":")
    return 60 * int(hour) + int(minute)
