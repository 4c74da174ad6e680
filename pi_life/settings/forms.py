"""Settings that are text of a special form. Each function reads one, or says what is allowed."""

import re
from typing import TypeAlias

from PIL import ImageColor

from pi_life.arrays import MOST_BOARD_CELLS, MOST_BOARD_SIDE, Shape
from pi_life.errors import InputError

Colour: TypeAlias = tuple[int, int, int]

_HOST_NAME = r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?"  # words joined by dots; IPv4 fits too
_IPV6_ADDRESS = r"[0-9A-Fa-f]*:[0-9A-Fa-f]*:[\w:.%]*"  # two colons at least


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
        raise InputError("Give HOST:PORT: 0.0.0.0:8080 for your network, 127.0.0.1:8080 for here.")
    return match[1].strip("[]"), int(match[2])


def host_and_port(text: str) -> tuple[str, int]:
    """Of a web server, also as it is copied from a browser's address bar."""
    text = text.lower().removeprefix("http://").removesuffix("/")
    if re.fullmatch(rf"{_HOST_NAME}|\[{_IPV6_ADDRESS}\]", text):
        return text.strip("[]"), 80
    try:
        return address(text)
    except InputError:
        raise InputError("Give a name or an address, as in wled.local or 192.168.1.9:80.") from None


def host(text: str) -> None:
    if not re.fullmatch(f"{_HOST_NAME}|{_IPV6_ADDRESS}", text):
        raise InputError("Give a host name or address alone, as in homeassistant.local.")


def topic_prefix(text: str) -> None:
    if len(text) > 200 or not re.fullmatch(r"[A-Za-z0-9_.-]+(/[A-Za-z0-9_.-]+)*", text):
        raise InputError("Give a topic with no wildcard, as in homeassistant or home/discovery.")


def topic_level(text: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", text):
        raise InputError("Give up to 40 letters, digits, hyphens and underscores.")
