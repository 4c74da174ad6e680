"""Home Assistant, through an MQTT broker."""

from pathlib import Path

from pi_life.remote.link import Link
from pi_life.remote.mqtt.device import Device
from pi_life.remote.mqtt.wall_id import wall_id


def serve(link: Link, state_folder: Path) -> None:
    """For as long as the process lives."""
    Device(link, link.wall.settings.remotes.mqtt_id or wall_id(state_folder)).run()
