"""Define the wall's Home Assistant entities, their states and the commands that they take."""

import json
import logging
import math
from importlib.metadata import version
from typing import Literal

import msgspec

from pi_life.errors import InputError, printable
from pi_life.objects.names import NAMES
from pi_life.objects.sightings import is_rare
from pi_life.remote.broker import Topics
from pi_life.remote.link import Link, page_url
from pi_life.remote.views import iso_date, seconds_to_forecast
from pi_life.settings.check import SETTINGS
from pi_life.settings.model import TICK_RANGE_SECONDS, Settings
from pi_life.wall.commands import Action, Change, Reseed, Stamp, Undo
from pi_life.wall.lighting import ASLEEP_FROM_DARKNESS
from pi_life.wall.wall import Snapshot

Config = dict[str, object]

_VERSION = version("pi-life")
_PLATFORMS_WITH_COMMANDS = ("light", "number", "switch", "select", "button")

_POPULATION_SECONDS = 60.0
_DUE_WITHIN_SECONDS = 30.0
UNNAMED = "unnamed"  # a rare kind that has only its apgcode
_UNKNOWN = "None"
_MOST_PAYLOAD_BYTES = 1024

log = logging.getLogger(__name__)


def announcements(settings: Settings, topics: Topics) -> dict[str, Config]:
    """Return the MQTT messages, by topic, that tell Home Assistant what controls the wall has."""
    shared = {"device": _device(settings, topics.wall_id), **_availability(topics)}
    configs = {}
    for (platform, name), own in _entities(settings, topics).items():
        config = {**own, **shared, "unique_id": f"pi-life-{topics.wall_id}-{name}"}
        if platform != "button":
            config["state_topic"] = topics.state(name)
        if platform in _PLATFORMS_WITH_COMMANDS:
            config["command_topic"] = topics.command(name)
        configs[topics.config(platform, name)] = config
    return configs


def _device(settings: Settings, wall_id: str) -> Config:
    device: Config = {
        "identifiers": [f"pi-life-{wall_id}"],
        "name": f"Life wall ({wall_id})",
        "model": "pi-life",
        "sw_version": _VERSION,
    }
    if settings.remotes.web:
        device["configuration_url"] = page_url(settings.remotes.web)
    return device


def _availability(topics: Topics) -> Config:
    """Return config that has a newly connected Home Assistant treat a silent wall as offline.

    Otherwise Home Assistant would keep an old "online" for a wall that has died meanwhile.
    """
    births = [
        {"topic": topic, "payload_not_available": "online", "payload_available": "never sent"}
        for topic in topics.births
    ]
    return {
        "availability": [{"topic": topics.availability}, *births],
        "availability_mode": "latest",
    }


def _entities(settings: Settings, topics: Topics) -> dict[tuple[str, str], Config]:
    """Return the config of each control and sensor shown in Home Assistant, by type and name."""
    fastest, slowest = TICK_RANGE_SECONDS
    return {
        ("light", "light"): {
            "name": None,  # the device's main feature, so it takes the device's name
            "schema": "json",
            "brightness": True,
            "brightness_scale": 100,
            "supported_color_modes": ["brightness"],
            "effect": True,
            "effect_list": list(settings.picture.all_palettes),
            "flash": False,
            "transition": False,
        },
        ("number", "speed"): {
            "name": "Speed (seconds a tick)",
            "icon": "mdi:speedometer",
            "min": fastest,
            "max": slowest,
            "step": fastest,
            "mode": "box",
            "unit_of_measurement": "s",
        },
        ("switch", "pause"): {"name": "Pause", "icon": "mdi:pause"},
        ("button", "stamp"): {"name": "Stamp", "icon": "mdi:stamper"},
        ("button", "reseed"): {"name": "Reseed", "icon": "mdi:seed-outline"},
        ("sensor", "population"): {
            "name": "Population",
            "icon": "mdi:dots-grid",
            "state_class": "measurement",
            "unit_of_measurement": "cells",
        },
        ("button", "undo"): {
            "name": "Undo",
            "icon": "mdi:undo",
            "json_attributes_topic": topics.state("undo"),
        },
        ("select", "night_mode"): {
            "name": "Night mode",
            "icon": "mdi:theme-light-dark",
            "options": list(SETTINGS["night"].choices),
        },
        ("binary_sensor", "night"): {"name": "Night", "icon": "mdi:weather-night"},
        ("sensor", "forecast"): {"name": "Next rare object", "icon": "mdi:binoculars"},
        ("sensor", "forecast_due"): {"name": "Next rare object due", "device_class": "timestamp"},
        ("event", "sighting"): {
            "name": "Rare sighting",
            "icon": "mdi:star-four-points-outline",
            "event_types": [name for code, name in NAMES.items() if is_rare(code)] + [UNNAMED],
        },
    }


class States:
    def __init__(self) -> None:
        self._population, self._counted_at = 0, -math.inf
        self._due_date = -math.inf

    def of(self, wall: Snapshot, now: float) -> dict[str, str]:
        """Return the value of each Home Assistant control and sensor, by its topic's last part."""
        if now >= self._counted_at + _POPULATION_SECONDS:
            self._population, self._counted_at = wall.world.board.population, now
        life, undo = wall.settings.life, wall.undo
        next_rare = NAMES.get(wall.forecast.apgcode, UNNAMED) if wall.forecast else None
        return {
            "light": _light(wall),
            "speed": f"{life.tick:.3f}".rstrip("0").rstrip("."),
            "pause": _on_or_off(life.paused),
            "population": str(self._population),
            "night_mode": wall.settings.night.night,
            "night": _on_or_off(wall.darkness >= ASLEEP_FROM_DARKNESS),
            "forecast": next_rare or _UNKNOWN,
            "forecast_due": self._due(wall),
            "undo": json.dumps({"takes_back": undo.cause if undo else None}),
        }

    def _due(self, wall: Snapshot) -> str:
        seconds = seconds_to_forecast(wall)
        if seconds is None:
            return _UNKNOWN
        date = wall.date + seconds
        # Between two ticks the estimate slides by a whole tick, which is no news.
        if abs(date - self._due_date) > wall.settings.life.tick + _DUE_WITHIN_SECONDS:
            self._due_date = date
        return iso_date(self._due_date)


def _light(wall: Snapshot) -> str:
    """Describe the wall as a Home Assistant light. A dark wall is off, so it can be turned on."""
    picture = wall.settings.picture
    state = {
        "state": _on_or_off(wall.light_level > 0),
        "brightness": picture.brightness,
        "color_mode": "brightness",
        "effect": picture.palette,
    }
    return json.dumps(state)


def _on_or_off(is_on: bool) -> str:
    return "ON" if is_on else "OFF"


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
            log.warning("Ignored an effect for the light: %s", printable(str(error), 200))
    return link.change(given)
