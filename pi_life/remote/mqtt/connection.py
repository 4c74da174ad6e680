"""Keeps a connection to the broker, and says in the log what stands in its way."""

import logging
import math
import secrets
import socket
import sys
import time
from collections.abc import Callable

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from pi_life.errors import InputError
from pi_life.remote.mqtt import causes
from pi_life.remote.mqtt.topics import Topics
from pi_life.settings.model import RemoteSettings
from pi_life.system.journal import RECOVERY

_SOONEST_RETRY_SECONDS, _LATEST_RETRY_SECONDS = 1, 30
_BRIEF_CONNECTION_SECONDS = 10

log = logging.getLogger(__name__)


class Connection:
    """`on_connect` and `on_message` are called in a thread of its own."""

    def __init__(
        self,
        settings: RemoteSettings,
        topics: Topics,
        subscriptions: list[str],
        on_connect: Callable[[], None],
        on_message: Callable[[str, bytes], None],
    ) -> None:
        self._topics, self._on_connect, self._on_message = topics, on_connect, on_message
        self._run_topic, self._run = topics.state("run"), secrets.token_hex(8)
        self._subscriptions = [*subscriptions, self._run_topic]
        self._uses_tls = settings.mqtt_tls or bool(settings.mqtt_ca)
        self._answer: ReasonCode | None = None  # the broker's, to the present attempt
        self._connected_at, self._last_lasted_seconds = 0.0, math.inf
        self._id_is_shared = False

        self._client = client = Client(CallbackAPIVersion.VERSION2, f"pi-life-{topics.wall_id}")
        client.suppress_exceptions = True
        client.on_connect, client.on_connect_fail = self._answered, self._not_opened
        client.on_subscribe, client.on_message = self._subscribed, self._heard
        client.on_disconnect = self._closed
        client.will_set(topics.availability, "offline")
        if settings.mqtt_user:
            client.username_pw_set(settings.mqtt_user, settings.mqtt_password)
        if self._uses_tls:
            try:
                client.tls_set(settings.mqtt_ca)
            except OSError as error:
                raise InputError(f"mqtt_ca: {settings.mqtt_ca}: {error.strerror}.") from None
        usual_port = 8883 if self._uses_tls else 1883
        client.connect_async(settings.mqtt_host or "", settings.mqtt_port or usual_port)
        client.reconnect_delay_set(_SOONEST_RETRY_SECONDS, _LATEST_RETRY_SECONDS)

    def start(self) -> None:
        """There is no goodbye: however the process ends, the broker sends the last will."""
        self._client.loop_start()

    @property
    def is_up(self) -> bool:
        return self._client.is_connected()

    def publish(self, topic: str, payload: str, *, retain: bool) -> None:
        self._client.publish(topic, payload, retain=retain)

    def _answered(
        self, client: Client, _data: object, _flags: object, answer: ReasonCode, _more: object
    ) -> None:
        self._answer = answer
        if answer.is_failure:
            self._complain(causes.of_refusal(answer))
            return
        self._connected_at = time.monotonic()
        log.info("Connected to the MQTT broker as %s.", self._topics.wall_id, extra=RECOVERY)
        if isinstance(opened := client.socket(), socket.socket):  # a report must not wait
            opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.subscribe([(topic, 0) for topic in self._subscriptions])
        self.publish(self._run_topic, self._run, retain=True)
        self._on_connect()

    def _not_opened(self, _client: Client, _data: object) -> None:
        error = sys.exception()  # paho calls this while it handles the error
        self._complain(causes.of_error(error, self._uses_tls))

    def _closed(self, client: Client, *_details: object) -> None:
        answer, self._answer = self._answer, None
        if answer is None:
            self._complain(causes.of_silence(client.host, client.port, self._uses_tls))
        elif not answer.is_failure:
            self._last_lasted_seconds = time.monotonic() - self._connected_at
            log.info("Lost the MQTT broker, and will try again.")

    def _complain(self, cause: str) -> None:
        # The cause is the subject, by which the journal tells one fault from another.
        where = f"{self._client.host}:{self._client.port}"
        log.warning("%s", f"Cannot use the MQTT broker at {where}, and will keep trying. {cause}")

    def _subscribed(
        self, _client: Client, _data: object, _id: int, answers: list[ReasonCode], _more: object
    ) -> None:
        pairs = zip(self._subscriptions, answers, strict=False)
        if refused := [topic for topic, answer in pairs if answer.is_failure]:
            log.warning(
                "The MQTT broker refused a subscription to %s. Let mqtt_user read there.",
                ", ".join(refused),
            )

    def _heard(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        if message.topic == self._run_topic:
            if message.retain:
                self._look_for_a_twin(last_to_connect=message.payload.decode(errors="replace"))
        elif not message.retain:  # an old command would be obeyed again at every start
            self._on_message(message.topic, bytes(message.payload))

    def _look_for_a_twin(self, last_to_connect: str) -> None:
        """A broker drops a client when another comes with its ID, and does not say why."""
        was_pushed_off = self._id_is_shared or self._last_lasted_seconds < _BRIEF_CONNECTION_SECONDS
        self._id_is_shared = was_pushed_off and last_to_connect != self._run
        if self._id_is_shared:
            log.warning(
                "Another wall has the MQTT ID %s, so each pushes the other off the broker. "
                "Give one of them its own mqtt_id.",
                self._topics.wall_id,
            )
        soonest = _LATEST_RETRY_SECONDS if self._id_is_shared else _SOONEST_RETRY_SECONDS
        self._client.reconnect_delay_set(soonest, _LATEST_RETRY_SECONDS)
