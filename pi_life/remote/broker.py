"""Connect to an MQTT broker, explain any failure, and choose the ID that the wall uses on it."""

import contextlib
import hashlib
import logging
import math
import os
import re
import secrets
import socket
import ssl
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from pi_life.errors import InputError
from pi_life.settings.model import RemoteSettings
from pi_life.storage.migration import ran_version_1
from pi_life.system.files import replacing
from pi_life.system.journal import RECOVERY
from pi_life.system.machine import Machine

_SOONEST_RETRY_SECONDS, _LATEST_RETRY_SECONDS = 1, 30
_BRIEF_CONNECTION_SECONDS = 10
_PROBE_SECONDS = 5.0
_ALERT_SECONDS = 1.0
# What a server says to a client that has shown no certificate, in TLS 1.3 and before it.
_CERTIFICATE_ALERTS = ("CERTIFICATE_REQUIRED", "BAD_CERTIFICATE", "HANDSHAKE_FAILURE")

_ID_FILE = "mqtt-id"
# Try the serial number first, since copies of one SD card have one machine ID.
_MACHINE_FILES = ("/proc/device-tree/serial-number", "/etc/machine-id")
_MOST_HOST_LETTERS = 33  # so that the whole is short enough to be given as mqtt_id

log = logging.getLogger(__name__)


class Topics(NamedTuple):
    wall_id: str
    discovery_prefix: str

    def state(self, name: str) -> str:
        return f"pi-life/{self.wall_id}/{name}"

    def command(self, name: str) -> str:
        return f"{self.state(name)}/set"

    def config(self, platform: str, name: str) -> str:
        return f"{self.discovery_prefix}/{platform}/pi-life-{self.wall_id}/{name}/config"

    @property
    def availability(self) -> str:
        return self.state("availability")

    @property
    def births(self) -> list[str]:
        """The MQTT topics on which Home Assistant may announce that it has started."""
        return sorted({"homeassistant/status", f"{self.discovery_prefix}/status"})


class BrokerConnection:
    """A connection to the broker that retries by itself, and calls back from its own thread."""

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
        client.loop_start()  # it needs no stop, since the broker marks us offline when we exit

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
            self._complain(_cause_of_refusal(answer))
            return
        self._connected_at = time.monotonic()
        log.info("Connected to the MQTT broker as %s.", self._topics.wall_id, extra=RECOVERY)
        if isinstance(opened := client.socket(), socket.socket):  # a report must not wait
            opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.subscribe([(topic, 0) for topic in self._subscriptions])
        self.publish(self._run_topic, self._run, retain=True)
        self._on_connect()

    def _not_opened(self, client: Client, _data: object) -> None:
        error = sys.exception()  # paho calls this while it handles the error
        self._complain(_cause_of_error(error, client.host, client.port, self._uses_tls))

    def _closed(self, client: Client, *_details: object) -> None:
        answer, self._answer = self._answer, None
        if answer is None:
            self._complain(_cause_of_silence(client.host, client.port, self._uses_tls))
        elif not answer.is_failure:
            self._last_lasted_seconds = time.monotonic() - self._connected_at
            log.info("Lost the MQTT broker, and will try again.")

    def _complain(self, cause: str) -> None:
        where = f"{self._client.host}:{self._client.port}"
        log.warning("Cannot use the MQTT broker at %s, and will keep trying. %s", where, cause)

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
        """Detect another wall using our MQTT ID. If there is one, warn and reconnect less often."""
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


def _cause_of_error(error: BaseException | None, host: str, port: int, uses_tls: bool) -> str:
    match error:
        case socket.gaierror():
            return "That name was not found. Check mqtt_host."
        case ConnectionRefusedError():
            return "Nothing listens on that port. Check mqtt_port, and that the broker is running."
        case ssl.SSLCertVerificationError():
            return (
                f"Its certificate is not trusted ({error.verify_message}). "
                "Check mqtt_ca and mqtt_host."
            )
        case ssl.SSLError() | ConnectionResetError() if uses_tls:
            return _cause_of_silence(host, port, uses_tls)
        case TimeoutError():
            return "There is no answer. Check mqtt_host, mqtt_port and the network."
    return f"{error}. Check mqtt_host and the network."


def _cause_of_refusal(reason: ReasonCode) -> str:
    match str(reason):
        case "Not authorized" | "Bad user name or password":
            return f"It says: {reason}. Check mqtt_user and mqtt_password."
        case "Server unavailable":
            return "It says that it is unavailable. Look in the broker's own log."
        case "Client identifier not valid":
            return "It refuses this wall's ID. Try a short mqtt_id."
    return f"It says: {reason}."


def _cause_of_silence(host: str, port: int, uses_tls: bool) -> str:
    """Return advice for a connection that opened, but closed with no MQTT answer."""
    match _tls_at(host, port):
        case "wants a certificate":
            return (
                "It wants a client certificate, and pi-life has none. Use a port of the broker's "
                "that takes mqtt_user and mqtt_password instead."
            )
        case "spoken" if not uses_tls:
            return "That port needs TLS. Set mqtt_tls = true, or mqtt_ca."
        case "not spoken" if uses_tls:
            return "It does not answer in TLS. Check mqtt_port, or unset mqtt_tls and mqtt_ca."
    return "What listens on that port does not answer in MQTT. Check mqtt_port."


def _tls_at(host: str, port: int) -> Literal["spoken", "not spoken", "wants a certificate"]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # it is sent nothing
    try:
        with (
            socket.create_connection((host, port), _PROBE_SECONDS) as plain,
            context.wrap_socket(plain, server_hostname=host) as secure,
            contextlib.suppress(TimeoutError),
        ):
            secure.settimeout(_ALERT_SECONDS)
            secure.recv(1)  # in TLS 1.3 a refusal comes after the handshake
    except OSError as error:
        is_refusal = any(alert in str(error) for alert in _CERTIFICATE_ALERTS)
        return "wants a certificate" if is_refusal else "not spoken"
    return "spoken"


def wall_id(folder: Path) -> str:
    """Return the wall's MQTT ID, which is saved so that it outlasts a new host name or Pi."""
    with contextlib.suppress(OSError):
        stored = (folder / _ID_FILE).read_text(errors="replace").strip()
        if re.fullmatch(r"[A-Za-z0-9_-]{1,255}", stored):
            return stored
    made = _host_name() if ran_version_1(folder) else _new_id(folder)  # as 0.1.0 had it
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / _ID_FILE) as file:
            file.write(f"{made}\n".encode())
    return made


def _new_id(folder: Path) -> str:
    """Derive an MQTT ID from the machine and folder, so it stays the same even if not saved."""
    machine = next(filter(None, map(Machine().read, _MACHINE_FILES)), "").encode()
    digest = hashlib.blake2b(machine + os.fsencode(folder), digest_size=3).hexdigest()
    return f"{_host_name()[:_MOST_HOST_LETTERS]}-{digest}"


def _host_name() -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", socket.gethostname())
