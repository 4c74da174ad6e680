import json
import os
import pwd
import queue
import subprocess
from pathlib import Path

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from remotes import wait_for
from support import PI_LIFE, free_port

BASE = "pi-life/hall"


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

    def entities(self):
        self.hear(f"{BASE}/availability", "online")
        return {t.split("/")[-2]: json.loads(p) for t, p in self.heard if t.endswith("/config")}


@pytest.fixture
def broker(tool, config):
    broker = Broker(tool)
    config(broker.config)
    yield broker
    broker.stop()


def test_it_appears_as_one_device_and_obeys(broker, start_wall):
    wall = start_wall()
    entities = broker.entities()
    assert set(entities) == {"light", "speed", "pause", "stamp", "reseed", "population"}
    assert len({str(entity["device"]) for entity in entities.values()}) == 1
    assert entities["light"]["effect_list"] == ["mist", "fate", "ember", "lineage", "aurora"]
    assert broker.hear(entities["population"]["state_topic"]) == "0"

    for name, command, report in [
        ("light", '{"state": "ON", "brightness": 40, "effect": "ember"}', '"brightness": 40'),
        ("light", '{"state": "OFF"}', '"state": "OFF"'),
        ("speed", "60", "60"),
        ("pause", "OFF", "OFF"),
    ]:
        broker.say(entities[name]["command_topic"], command)
        broker.hear(entities[name]["state_topic"], report)
    broker.say(entities["stamp"]["command_topic"], "PRESS")
    broker.say(entities["speed"]["command_topic"], "59")
    assert wall.until(tick=59, palette="ember", on=False)["population"] > 0
    broker.say(entities["reseed"]["command_topic"], "PRESS")
    wall.until(population=0)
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
    assert len(broker.entities()) == 6
    wall.stop()
    assert broker.hear(f"{BASE}/availability") == "offline"
    wall.start()
    assert "sesame" not in wall.log


@pytest.mark.parametrize(
    ("right", "wrong", "why"),
    [
        ("sesame", "barley", "Not authorized"),
        ("mqtt_ca =", "mqtt_tls = true #", "CERTIFICATE_VERIFY_FAILED"),
        ("ca.pem", "gone.pem", "gone.pem: No such file"),
    ],
)
def test_a_broker_that_cannot_be_used_is_one_line(broker, standin, config, right, wrong, why):
    config(broker.config.replace(right, wrong))
    with subprocess.Popen(
        [*PI_LIFE, "--display=matrix"], stderr=subprocess.PIPE, text=True
    ) as wall:
        log = wait_for(wall, why)
        wall.terminate()
        log += wall.stderr.read()
    assert wall.returncode == 0
    assert "barley" not in log
