"""Why a broker cannot be used, and which setting to look at."""

import socket
import ssl

from paho.mqtt.reasoncodes import ReasonCode

_PROBE_SECONDS = 5.0
_NO_TLS_THERE = "It does not answer in TLS. Check mqtt_port, or unset mqtt_tls and mqtt_ca."


def of_error(error: BaseException | None, uses_tls: bool) -> str:
    """The connection could not be opened."""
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
            return _NO_TLS_THERE
        case TimeoutError():
            return "There is no answer. Check mqtt_host, mqtt_port and the network."
    return f"{error}. Check mqtt_host and the network."


def of_refusal(reason: ReasonCode) -> str:
    """The broker answered, and said no."""
    match str(reason):
        case "Not authorized" | "Bad user name or password":
            return f"It says: {reason}. Check mqtt_user and mqtt_password."
        case "Server unavailable":
            return "It says that it is unavailable. Look in the broker's own log."
        case "Client identifier not valid":
            return "It refuses this wall's ID. Try a short mqtt_id."
    return f"It says: {reason}."


def of_silence(host: str, port: int, uses_tls: bool) -> str:
    """The connection opened, and ended with no answer in MQTT."""
    if not uses_tls and _speaks_tls(host, port):
        return "That port needs TLS. Set mqtt_tls = true, or mqtt_ca."
    return "What listens on that port does not answer in MQTT. Check mqtt_port."


def _speaks_tls(host: str, port: int) -> bool:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # trusts no one, so it gets no further
    try:
        with socket.create_connection((host, port), _PROBE_SECONDS) as plain:
            context.wrap_socket(plain, server_hostname=host).close()
    except OSError as error:
        return isinstance(error, ssl.SSLCertVerificationError)
    return True
