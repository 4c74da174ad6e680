"""Home Assistant, through an MQTT broker."""

import json
import logging
import re
import socket
import sys
import time
from typing import Literal

import msgspec
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from pi_life.commands import Action, Reseed, Stamp
from pi_life.errors import InputError, printable
from pi_life.remote.discovery import announcements
from pi_life.remote.link import Link

_POPULATION_SECONDS = 60.0
_STATE_SECONDS = 0.2  # between reports, however fast the knob spins
_MOST_PAYLOAD_BYTES = 1024
_SWITCH = {"ON": True, "OFF": False}

log = logging.getLogger(__name__)


class _LightCommand(msgspec.Struct):
    state: Literal["ON", "OFF"] | None = None
    brightness: int | None = None
    effect: str | None = None


class HomeAssistant:
    def __init__(self, link: Link) -> None:
        self._link, settings = link, link.wall.settings.remotes
        self._id = settings.mqtt_id or re.sub(r"[^A-Za-z0-9_-]", "-", socket.gethostname())
        self._base = f"pi-life/{self._id}"
        self._birth_topic = f"{settings.mqtt_discovery_prefix}/status"
        self._announcements = announcements(link.wall.settings, self._id)
        self._reported: dict[str, str] = {}
        self._client = client = Client(CallbackAPIVersion.VERSION2, f"pi-life-{self._id}")
        client.suppress_exceptions = True
        client.on_connect, client.on_message = self._connected, self._heard
        client.on_connect_fail = self._unreachable
        client.on_disconnect = lambda *_: log.info("Lost the MQTT broker, and will try again.")
        client.will_set(f"{self._base}/availability", "offline", retain=True)
        client.reconnect_delay_set(1, 30)
        if settings.mqtt_user:
            client.username_pw_set(settings.mqtt_user, settings.mqtt_password)
        if tls := settings.mqtt_tls or bool(settings.mqtt_ca):
            try:
                client.tls_set(settings.mqtt_ca)
            except OSError as error:
                raise InputError(f"mqtt_ca: {settings.mqtt_ca}: {error.strerror}.") from None
        client.connect_async(
            settings.mqtt_host or "", settings.mqtt_port or (8883 if tls else 1883)
        )

    def run(self) -> None:
        """There is no goodbye: however the process ends, the broker sends the last will."""
        self._client.loop_start()
        changed, population_due = self._link.settings_changed, 0.0
        while True:
            changed.wait(population_due - time.monotonic() if self._client.is_connected() else None)
            changed.clear()
            if self._client.is_connected():
                self._report_settings()
                if time.monotonic() >= population_due:
                    self._publish("population", str(self._link.wall.world.board.population))
                    population_due = time.monotonic() + _POPULATION_SECONDS
            time.sleep(_STATE_SECONDS)

    def _connected(
        self, client: Client, _data: object, _flags: object, reason: ReasonCode, _more: object
    ) -> None:
        if reason.is_failure:
            log.warning("The MQTT broker says: %s. Check mqtt_user and mqtt_password.", reason)
            return
        log.info("Connected to the MQTT broker.")
        topics = [config.get("command_topic") for config in self._announcements.values()]
        client.subscribe([(str(topic), 0) for topic in [*topics, self._birth_topic] if topic])
        self._announce()

    def _unreachable(self, client: Client, _data: object) -> None:
        cause = sys.exception()  # paho calls this while it handles the error
        log.warning("Cannot reach the MQTT broker at %s:%d, and will keep trying: %s",
                    client.host, client.port, cause)  # fmt: skip

    def _announce(self) -> None:
        for topic, config in self._announcements.items():
            self._client.publish(topic, json.dumps(config), retain=True)
        self._publish("availability", "online")
        self._reported = {}
        self._link.settings_changed.set()

    def _report_settings(self) -> None:
        settings, reported = self._link.wall.settings, self._reported
        light = {
            "state": "ON" if settings.picture.on else "OFF",
            "brightness": settings.picture.brightness,
            "color_mode": "brightness",
            "effect": settings.picture.palette,
        }
        for name, payload in [
            ("light", json.dumps(light)),
            ("speed", f"{settings.life.tick:.3f}".rstrip("0").rstrip(".")),
            ("pause", "ON" if settings.life.paused else "OFF"),
        ]:
            if reported.get(name) != payload:
                reported[name] = payload
                self._publish(name, payload)

    def _publish(self, name: str, payload: str) -> None:
        self._client.publish(f"{self._base}/{name}", payload, retain=True)

    def _heard(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        if message.retain:  # an old command, which would be obeyed again at every start
            return
        try:
            self._link.spend()
            if message.topic != self._birth_topic:
                self._link.send(self._action(message.topic.split("/")[-2], bytes(message.payload)))
            elif message.payload == b"online":
                self._announce()
        except (ValueError, msgspec.MsgspecError) as error:
            log.warning("Ignored a command on %s: %s", message.topic, printable(str(error), 200))

    def _action(self, name: str, payload: bytes) -> Action:
        if len(payload) > _MOST_PAYLOAD_BYTES:
            raise InputError(f"The limit is {_MOST_PAYLOAD_BYTES} bytes.")
        match name, payload.decode().strip().upper():
            case "stamp", "PRESS":
                return Stamp()
            case "reseed", "PRESS":
                return Reseed()
            case "pause", ("ON" | "OFF") as word:
                return self._link.change({"paused": _SWITCH[word]})
            case "speed", number:
                return self._link.change({"tick": float(number)})
            case "light", _:
                light = msgspec.json.decode(payload, type=_LightCommand)
                on = light.state and _SWITCH[light.state]
                given = {"on": on, "brightness": light.brightness, "palette": light.effect}
                return self._link.change({k: v for k, v in given.items() if v is not None})
        raise InputError("There is no such command.")
