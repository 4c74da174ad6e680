"""The wall as Home Assistant's MQTT discovery describes a device."""

from importlib.metadata import version

from pi_life.engine.names import NAMES
from pi_life.life.track import RARE_APGCODES
from pi_life.remote.address import page_url
from pi_life.remote.mqtt.topics import Topics
from pi_life.settings.model import TICK_RANGE_SECONDS, Settings

Config = dict[str, object]

_VERSION = version("pi-life")
_PLATFORMS_WITH_COMMANDS = ("light", "number", "switch", "select", "button")


def announcements(settings: Settings, topics: Topics) -> dict[str, Config]:
    """Each entity's config, by its discovery topic."""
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
    """Home Assistant remembers an "online" across the loss of its broker, and the wall may have
    died meanwhile. So its own birth message marks the wall as gone, until the wall answers it.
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
    """By platform and name."""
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
            "options": ["off", "clock", "sun", "always"],
        },
        ("binary_sensor", "night"): {"name": "Night", "icon": "mdi:weather-night"},
        ("sensor", "forecast"): {"name": "Next rare object", "icon": "mdi:binoculars"},
        ("sensor", "forecast_due"): {"name": "Next rare object due", "device_class": "timestamp"},
        ("event", "sighting"): {
            "name": "Rare sighting",
            "icon": "mdi:star-four-points-outline",
            "event_types": [NAMES[apgcode] for apgcode in RARE_APGCODES],
        },
    }
