"""The wall as Home Assistant's MQTT discovery describes a device."""

from importlib.metadata import version

from pi_life.settings.model import TICK_RANGE_SECONDS, Settings

_VERSION = version("pi-life")


def announcements(settings: Settings, wall_id: str) -> dict[str, dict[str, object]]:
    """Each entity's config, by its discovery topic."""
    base = f"pi-life/{wall_id}"
    fastest, slowest = TICK_RANGE_SECONDS
    entities: dict[tuple[str, str], dict[str, object]] = {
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
    }
    device = {
        "identifiers": [f"pi-life-{wall_id}"],
        "name": f"Life wall ({wall_id})",
        "model": "pi-life",
        "sw_version": _VERSION,
    }
    for (platform, name), config in entities.items():
        config["unique_id"] = f"pi-life-{wall_id}-{name}"
        config["device"] = device
        config["availability_topic"] = f"{base}/availability"
        if platform != "button":
            config["state_topic"] = f"{base}/{name}"
        if platform != "sensor":
            config["command_topic"] = f"{base}/{name}/set"
    prefix = settings.remotes.mqtt_discovery_prefix
    return {
        f"{prefix}/{platform}/pi-life-{wall_id}/{name}/config": config
        for (platform, name), config in entities.items()
    }
