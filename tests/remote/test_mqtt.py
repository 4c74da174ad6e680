import contextlib
import itertools
import json
import os
import pwd
import queue
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
from datetime import datetime
from pathlib import Path

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

import remotes
from pi_life.cli.record import generations
from pi_life.remote.broker import wall_id
from pi_life.remote.entities import States
from remotes import wait_for
from support import Rig, free_port

BASE = "pi-life/hall"
ENTITIES = {
    *("light", "speed", "pause", "stamp", "reseed", "undo", "population"),
    *("night_mode", "night", "forecast", "forecast_due", "sighting"),
}


class Broker:
    """Mosquitto with a password and TLS, and a client on it that stands for Home Assistant."""

    def __init__(self, tool):
        self.port, self._mosquitto = free_port(), tool("mosquitto")
        subprocess.check_call([tool("mosquitto_passwd"), "-c", "-b", "users", "wall", "sesame"])
        certificate = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem "
            "-out ca.pem -subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run([tool("openssl"), *certificate.split()], check=True, capture_output=True)
        Path("broker.conf").write_text(
            f"user {pwd.getpwuid(os.getuid()).pw_name}\nlistener {self.port} 127.0.0.1\n"
            "password_file users\ncertfile ca.pem\nkeyfile key.pem\n"
        )
        self.config = (
            f'mqtt_host = "127.0.0.1"\nmqtt_port = {self.port}\nmqtt_id = "hall"\n'
            f'mqtt_user = "wall"\nmqtt_password = "sesame"\nmqtt_ca = "{Path.cwd()}/ca.pem"\n'
        )
        self.start()

    def start(self):
        command = [self._mosquitto, "-c", "broker.conf"]
        self._process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        wait_for(self._process, "running")
        self._messages, self.heard = queue.SimpleQueue(), []
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("wall", "sesame")
        client.tls_set("ca.pem")
        client.on_message = lambda _client, _data, message: self._messages.put(message)
        client.connect("127.0.0.1", self.port)
        client.subscribe("#")
        client.loop_start()

    def stop(self):
        self._client.disconnect()
        self._client.loop_stop()
        self._process.terminate()
        self._process.communicate()

    def say(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(30)

    def hear(self, topic, part=""):
        while True:
            message = self._messages.get(timeout=30)
            self.heard.append((message.topic, message.payload.decode()))
            if message.topic == topic and part in self.heard[-1][1]:
                return self.heard[-1][1]

    def retained(self):
        """Subscribing again brings them all again, ahead of whatever is said next."""
        self._client.subscribe("#")
        self.say("end", "")
        messages = iter(lambda: self._messages.get(timeout=30), None)
        before_the_end = itertools.takewhile(lambda message: message.topic != "end", messages)
        return {message.topic for message in before_the_end if message.retain}

    def entities(self):
        self.hear(f"{BASE}/availability", "online")
        return {t.split("/")[-2]: json.loads(p) for t, p in self.heard if t.endswith("/config")}


@pytest.fixture
def broker(tool, config):
    broker = Broker(tool)
    config(broker.config)
    yield broker
    broker.stop()


@pytest.fixture
def quick_retries(monkeypatch):
    quick = "import pi_life.remote.broker as broker; broker._SOONEST_RETRY_SECONDS = 0.2"
    start = "from pi_life.__main__ import main; main()"
    monkeypatch.setattr(remotes, "PI_LIFE", [sys.executable, "-c", f"{quick}\n{start}"])


def test_it_appears_as_one_device_and_obeys(broker, start_wall):
    wall = start_wall()
    entities = broker.entities()
    assert set(entities) == ENTITIES
    assert entities["light"]["device"]["configuration_url"] == f"http://127.0.0.1:{wall.port}/"
    assert len({str(entity["device"]) for entity in entities.values()}) == 1
    assert entities["light"]["effect_list"] == ["mist", "fate", "ember", "lineage", "aurora"]
    assert entities["night_mode"]["options"] == ["off", "clock", "sun", "always"]
    assert (entities["population"]["state_topic"], "0") in broker.heard

    for name, command, report in [
        ("light", '{"state": "ON", "brightness": 40, "effect": "ember"}', '"brightness": 40'),
        ("light", '{"state": "OFF"}', '"state": "OFF"'),
        ("speed", "60", "60"),
        ("pause", "OFF", "OFF"),
        ("night_mode", "clock", "clock"),
    ]:
        broker.say(entities[name]["command_topic"], command)
        broker.hear(entities[name]["state_topic"], report)
    broker.say(entities["stamp"]["command_topic"], "PRESS")
    broker.say(entities["speed"]["command_topic"], "59")
    assert wall.until(tick=59, palette="ember", on=False)["population"] > 0
    broker.say(entities["reseed"]["command_topic"], "PRESS")
    wall.until(population=0)
    broker.hear(entities["undo"]["json_attributes_topic"], "reseed")
    broker.say(entities["undo"]["command_topic"], "PRESS")
    assert wall.until(undo="stamp")["population"] > 0
    assert wall.token not in str(broker.heard)
    assert [topic for topic, _ in broker.heard].count(f"{BASE}/population") == 1


def test_retained_and_bad_commands_change_nothing(broker, start_wall):
    broker.say(f"{BASE}/light/set", '{"state": "OFF"}', retain=True)
    wall = start_wall()
    broker.entities()
    for name, payload in [
        ("light", '{"state": "OFF", "brightness": 999}'),
        ("light", "[" * 999),
        ("speed", "nan"),
        ("speed", b"\xff"),
        ("pause", "maybe"),
        ("speed", "7"),
    ]:
        broker.say(f"{BASE}/{name}/set", payload)
    state = wall.until(tick=7)
    assert (state["on"], state["brightness"], state["paused"]) == (True, 100, True)


def test_it_announces_itself_again_after_either_restart_and_leaves_a_will(broker, start_wall):
    wall = start_wall()
    broker.entities()
    broker.say("homeassistant/status", "online")
    broker.hear("homeassistant/light/pi-life-hall/light/config")
    broker.stop()
    broker.start()
    assert set(broker.entities()) == ENTITIES
    wall.stop()
    assert wall.log.rindex("Connected to the MQTT") > wall.log.rindex("Lost the MQTT")
    broker.hear(f"{BASE}/availability", "offline")
    wall.start()
    assert "sesame" not in wall.log


def test_no_online_outlives_the_wall(broker, start_wall):
    broker.say(f"{BASE}/availability", "online", retain=True)  # as 0.1.0 left it
    broker.hear(f"{BASE}/availability")
    start_wall()
    birth = broker.entities()["light"]["availability"][1]
    assert (birth["topic"], birth["payload_not_available"]) == ("homeassistant/status", "online")
    retained = broker.retained()
    assert f"{BASE}/light" in retained
    assert f"{BASE}/availability" not in retained


def test_the_birth_message_is_heard_whatever_the_prefix(broker, start_wall, config):
    config(broker.config + 'mqtt_discovery_prefix = "home/found"')
    start_wall()
    for topic in ("homeassistant/status", "home/found/status"):
        broker.entities()
        broker.say(topic, "online")
        broker.hear("home/found/light/pi-life-hall/light/config")


def test_a_black_wall_shows_as_off_and_can_be_turned_on(broker, start_wall, config):
    config(broker.config + "brightness = 0\nnight_brightness = 0\nnight_wake = 0.5")
    start_wall()
    broker.hear(f"{BASE}/light", '"OFF", "brightness": 0')
    broker.say(f"{BASE}/light/set", '{"state": "ON"}')
    broker.hear(f"{BASE}/light", '"ON", "brightness": 50')
    broker.say(f"{BASE}/night_mode/set", "always")
    broker.hear(f"{BASE}/light", '"OFF"')
    broker.hear(f"{BASE}/night", "ON")
    broker.say(f"{BASE}/light/set", '{"state": "ON"}')
    broker.hear(f"{BASE}/light", '"ON"')
    broker.hear(f"{BASE}/light", '"OFF"')  # asleep again


def test_each_step_is_answered_at_once_even_with_an_unknown_effect(broker, start_wall):
    start_wall()
    broker.entities()
    waits = []
    for percent in range(10, 100, 10):
        start = time.monotonic()
        broker.say(f"{BASE}/light/set", json.dumps({"brightness": percent, "effect": "disco"}))
        broker.hear(f"{BASE}/light", f'"brightness": {percent},')
        waits.append(time.monotonic() - start)
    assert sorted(waits)[4] < 0.15


def test_each_rare_sighting_is_an_event(broker, start_wall):
    wall = start_wall()
    broker.entities()
    wall.call("POST", "pattern?x=26&y=12", "5ob5o3$24b5ob5o!")  # in the middle they are twins
    wall.call("PATCH", "state", {"tick": 0.01, "paused": False, "gardener": False})
    events = [json.loads(broker.hear(f"{BASE}/sighting")) for _ in range(2)]  # from one tick
    assert [(event["event_type"], event["first"]) for event in events] == [
        ("pulsar", True),
        ("pulsar", False),
    ]
    assert [event["id"] for event in events[::-1]] == [
        one["id"] for one in wall.call("GET", "diary")["diary"]
    ]
    assert f"{BASE}/sighting" not in broker.retained()


def test_the_forecast_is_due_when_the_wall_will_get_there():
    wall = Rig(seed=5).wall
    snapshots = (wall.snapshot() for _ in generations(wall, 5000, 0))
    coming = next(snapshot for snapshot in snapshots if snapshot.forecast)
    ticks = coming.forecast.first - coming.world.board.generation
    due = datetime.fromisoformat(States().of(coming, now=0)["forecast_due"]).timestamp()
    assert ticks > 0
    assert due == round(coming.date + ticks * coming.settings.life.tick)


@contextlib.contextmanager
def running(*flags):
    command = [*remotes.PI_LIFE, "--display=matrix", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as wall:
        try:
            yield wall
        finally:
            wall.terminate()
    assert wall.returncode == 0


def announced_id(broker):
    with running() as wall:
        name = wait_for(wall, "Connected").split()[-1].rstrip(".")
        broker.hear(f"pi-life/{name}/availability", "online")
    return name


def test_new_walls_get_distinct_ids_that_last(broker, standin, config, monkeypatch, tmp_path):
    config(broker.config.replace("mqtt_id", "#"))
    first = announced_id(broker)
    monkeypatch.setenv("STATE_DIRECTORY", str(Path("state").rename(tmp_path / "moved")))
    assert announced_id(broker) == first
    assert wall_id(tmp_path / "another") != first


def test_an_id_that_cannot_be_stored_lasts_too(tmp_path):
    Path("file").touch()
    assert wall_id(tmp_path / "file/state") == wall_id(tmp_path / "file/state")


@pytest.mark.parametrize("migrated_first", [False, True])
def test_a_wall_from_0_1_0_keeps_its_host_name(broker, standin, config, cli, migrated_first):
    Path("state").mkdir()
    shutil.copy(Path(__file__).parents[1] / "storage/state-v1.json", "state/state.json")
    if migrated_first:
        config("tick = 0.001")
        cli("run --display matrix --ticks 1")
        assert Path("state/wall.db").exists()
    config(broker.config.replace("mqtt_id", "#"))
    assert announced_id(broker) == socket.gethostname().replace(".", "-")


@pytest.mark.usefixtures("quick_retries")
def test_two_walls_with_one_id_are_told_so(broker, standin):
    with running("--seed=1") as one, running("--seed=2") as other:
        for wall in (one, other):
            wait_for(wall, "Another wall has the MQTT ID hall")


@pytest.mark.parametrize(
    ("right", "wrong", "why"),
    [
        ("sesame", "barley", "Not authorized"),
        ("mqtt_ca =", "mqtt_tls = true #", "certificate is not trusted"),
        ("mqtt_ca =", "#", "needs TLS"),
        ("ca.pem", "gone.pem", "gone.pem: No such file"),
    ],
)
def test_a_broker_that_cannot_be_used_is_one_line(broker, standin, config, right, wrong, why):
    config(broker.config.replace(right, wrong))
    with running() as wall:
        log = wait_for(wall, why)
    assert "barley" not in log
    assert "Lost" not in log


def test_a_url_gives_all_that_is_needed_and_its_password_goes_nowhere(broker, standin, config, cli):
    url = f"mqtts://wall:ses%61me@127.0.0.1:{broker.port}"
    config(f'mqtt_host = "{url}"\nmqtt_ca = "{Path.cwd()}/ca.pem"')
    with running() as wall:
        said = wait_for(wall, "Connected to the MQTT broker")
    said += cli("config") + cli("doctor") + cli("backup my.backup")
    for secret in ("sesame", "ses%61me"):
        assert secret not in said
        assert secret.encode() not in Path("my.backup").read_bytes()


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_broker_that_wants_a_client_certificate_is_named_as_that(broker, standin, version):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="ca.pem")
    context.load_cert_chain("ca.pem", "key.pem")
    context.verify_mode, context.maximum_version = ssl.CERT_REQUIRED, version

    def turn_away():
        with contextlib.suppress(OSError):
            while True:
                with server.accept()[0] as client, contextlib.suppress(OSError):
                    context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=turn_away, daemon=True).start()
        with running(f"--mqtt-port={server.getsockname()[1]}") as wall:
            assert "wants a client certificate" in wait_for(wall, "Cannot use the MQTT broker")


def answer_with(server, answers):
    """Stands for what Mosquitto cannot be made to say. An answer is bytes, or a function."""

    def serve(client):
        with client, contextlib.suppress(ConnectionError):
            for answer in answers:
                if callable(answer):
                    answer(client)
                else:
                    client.recv(4096)
                    client.sendall(answer)
            while client.recv(4096):
                pass

    with contextlib.suppress(OSError):
        while True:
            threading.Thread(target=serve, args=(server.accept()[0],), daemon=True).start()


def refuse_the_subscription(client):
    """Other packets may come first. The answer needs the request's ID, and a code a topic."""
    with client.makefile("rb") as stream:
        while kind := stream.read(1):
            digits = [stream.read(1)[0]]  # of the length, in base 128
            while digits[-1] >= 128:
                digits.append(stream.read(1)[0])
            body = stream.read(sum(digit % 128 * 128**place for place, digit in enumerate(digits)))
            if kind == SUBSCRIBE:
                topics = body[2:].count(0) // 2  # each has a 0 in its length, and one for its QoS
                client.sendall(bytes([0x90, 2 + topics]) + body[:2] + b"\x80" * topics)
                return


CONNECTED, UNAVAILABLE = b"\x20\x02\x00\x00", b"\x20\x02\x00\x03"
SUBSCRIBE = b"\x82"
WEB_SERVER = b"HTTP/1.1 400 Bad Request\r\n" + b"Header: value\r\n" * 9


@pytest.mark.parametrize(
    ("answers", "flags", "why"),
    [
        (None, [], "Nothing listens on that port"),
        ([WEB_SERVER], [], "does not answer in MQTT"),
        ([WEB_SERVER], ["--mqtt-tls"], "does not answer in TLS"),
        ([UNAVAILABLE], [], "it is unavailable"),
        ([CONNECTED, refuse_the_subscription], [], "refused a subscription to pi-life/"),
    ],
)
def test_each_fault_has_its_own_cause(standin, answers, flags, why):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if answers:
            server.listen()
            threading.Thread(target=answer_with, args=(server, answers), daemon=True).start()
        port = server.getsockname()[1]
        with running("--mqtt-host=127.0.0.1", f"--mqtt-port={port}", *flags) as wall:
            assert "mqtt_password" not in wait_for(wall, why)
