"""The secret in the page's link."""

import hmac
import re
import secrets
from pathlib import Path

from pi_life.system.files import replacing


class Token:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "token"

    def current(self) -> str:
        """Made at first use."""
        return self._stored() or self.replace()

    def replace(self) -> str:
        secret = secrets.token_urlsafe(24)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path, mode=0o600) as file:
            file.write(f"{secret}\n".encode())
        return secret

    def admits(self, authorization: str) -> bool:
        """Reads the file each time, so that a new token shuts the old one out at once."""
        scheme, _, offered = authorization.partition(" ")
        if scheme.lower() != "bearer" or not offered.isascii():
            return False
        try:
            secret = self._stored()
        except OSError:
            return False
        return secret is not None and hmac.compare_digest(offered.strip(), secret)

    def _stored(self) -> str | None:
        try:
            text = self.path.read_text("utf-8-sig", "replace").strip()
        except FileNotFoundError:
            return None
        return text if re.fullmatch(r"[A-Za-z0-9_-]{16,}", text) else None
