"""Publish the wall's state to Home Assistant over MQTT, and carry out its commands."""

import json
import logging
import threading
import time
from pathlib import Path

import msgspec

from pi_life.errors import printable
from pi_life.objects.diary import Diary
from pi_life.objects.names import NAMES
from pi_life.remote.broker import BrokerConnection, Topics, wall_id
from pi_life.remote.entities import UNNAMED, States, action_for, announcements
from pi_life.remote.link import Link
from pi_life.wall.commands import Acknowledge
from pi_life.wall.wall import Snapshot

_LOOK_SECONDS = 0.25  # between looks at the wall, however fast the knob spins
_FIRST_HEARTBEAT_SECONDS, _HEARTBEAT_SECONDS = 1.0, 60.0

log = logging.getLogger(__name__)


class HomeAssistantDevice:
    def __init__(self, link: Link, wall_id: str) -> None:
        settings = link.wall.settings
        self._link, self._states = link, States()
        self._topics = topics = Topics(wall_id, settings.remotes.mqtt_discovery_prefix)
        self._announcements = announcements(settings, topics)
        self._reported: dict[str, str] = {}
        self._told: Diary = ()
        self._announced_at = self._next_heartbeat = 0.0
        self._must_announce, self._look_now = threading.Event(), threading.Event()
        configs = self._announcements.values()
        commands = [str(config["command_topic"]) for config in configs if "command_topic" in config]
        self._connection = BrokerConnection(
            settings.remotes, topics, [*commands, *topics.births], self._announce_soon, self._heard
        )

    def run(self) -> None:
        while True:
            self._look_now.wait(_LOOK_SECONDS)
            self._look_now.clear()
            wall, now = self._link.wall, time.monotonic()
            if self._must_announce.is_set():
                self._must_announce.clear()
                self._announce(now)
            if self._connection.is_up:
                self._report(wall, now)
                self._say_online_if_due(now)
            self._tell_of_sightings(wall)

    def _announce(self, now: float) -> None:
        for topic, config in self._announcements.items():
            self._connection.publish(topic, json.dumps(config), retain=True)
        self._connection.publish(self._topics.availability, "", retain=True)  # 0.1.0 left one
        self._reported = {}
        self._announced_at = self._next_heartbeat = now

    def _report(self, wall: Snapshot, now: float) -> None:
        states = self._states.of(wall, now)
        for name, payload in states.items():
            if self._reported.get(name) != payload:
                self._connection.publish(self._topics.state(name), payload, retain=True)
        self._reported = states

    def _say_online_if_due(self, now: float) -> None:
        """Tell Home Assistant that the wall is online, often at first, as it may miss the news.

        The broker must not store this message: after a shared power cut, nothing would correct it.
        """
        if now >= self._next_heartbeat:
            self._connection.publish(self._topics.availability, "online", retain=False)
            wait = max(_FIRST_HEARTBEAT_SECONDS, (now - self._announced_at) / 2)
            self._next_heartbeat = now + min(wait, _HEARTBEAT_SECONDS)

    def _tell_of_sightings(self, wall: Snapshot) -> None:
        """Send new sightings to Home Assistant. Any that occur while disconnected are skipped."""
        for entry in reversed(wall.news):
            if entry not in self._told:
                name = NAMES.get(entry.apgcode, UNNAMED)
                event = {"event_type": name, "apgcode": entry.apgcode, "id": entry.id}
                payload = json.dumps(event | {"first": entry.is_first})
                self._connection.publish(self._topics.state("sighting"), payload, retain=False)
        self._told = wall.news

    # ---- In the connection's thread ----

    def _announce_soon(self) -> None:
        self._must_announce.set()
        self._look_now.set()

    def _heard(self, topic: str, payload: bytes) -> None:
        try:
            self._link.spend()
            if topic not in self._topics.births:
                self._link.send(action_for(topic.split("/")[-2], payload, self._link))
                # Answer at once, since Home Assistant bases its next step on the answer.
                self._link.send(Acknowledge(self._look_now.set))
            elif payload == b"online":
                self._announce_soon()
        except (ValueError, msgspec.MsgspecError) as error:
            log.warning("Ignored a command on %s: %s", topic, printable(str(error), 200))


def serve(link: Link, state_folder: Path) -> None:
    HomeAssistantDevice(link, link.wall.settings.remotes.mqtt_id or wall_id(state_folder)).run()
