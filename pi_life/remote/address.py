"""Where other machines find the page."""

import socket

from pi_life.settings import forms


def page_url(web: str) -> str:
    """For the `web` setting. It has no token."""
    host, port = forms.address(web)
    if host in ("0.0.0.0", "::"):
        host = f"{socket.gethostname().partition('.')[0]}.local"
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}/"
