"""From a command's payload to what the wall is to do."""

import logging
from typing import Literal

import msgspec

from pi_life.commands import Action, Change, Reseed, Stamp, Undo
from pi_life.errors import InputError, printable
from pi_life.remote.link import Link

_MOST_PAYLOAD_BYTES = 1024

log = logging.getLogger(__name__)


class _LightCommand(msgspec.Struct):
    state: Literal["ON", "OFF"] | None = None
    brightness: int | None = None
    effect: str | None = None


def action_for(entity: str, payload: bytes, link: Link) -> Action:
    if len(payload) > _MOST_PAYLOAD_BYTES:
        raise InputError(f"The limit is {_MOST_PAYLOAD_BYTES} bytes.")
    match entity, payload.decode().strip().upper():
        case "stamp", "PRESS":
            return Stamp()
        case "reseed", "PRESS":
            return Reseed()
        case "undo", "PRESS":
            return Undo()
        case "pause", ("ON" | "OFF") as word:
            return link.change({"paused": word == "ON"})
        case "speed", number:
            return link.change({"tick": float(number)})
        case "night_mode", mode:
            return link.change({"night": mode.lower()})
        case "light", _:
            return _light_change(msgspec.json.decode(payload, type=_LightCommand), link)
    raise InputError("There is no such command.")


def _light_change(light: _LightCommand, link: Link) -> Change:
    given: dict[str, object] = {}
    if light.state is not None:
        given["on"] = light.state == "ON"
    if light.brightness is not None:
        given["brightness"] = light.brightness
    if light.effect is not None:
        # A group of lights sends each the same effect, and a scene may outlive a palette.
        try:
            given |= link.change({"palette": light.effect}).values
        except InputError as error:
            log.warning("Ignored an effect for the %s: %s", "light", printable(str(error), 200))
    return link.change(given)
