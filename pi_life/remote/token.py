"""Store and check the secret token that a phone needs in order to control the wall."""

import contextlib
import hmac
import re
import secrets
from collections.abc import Mapping
from pathlib import Path

from pi_life.system.files import replacing


class Token:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "token"

    def current(self) -> str:
        """Return the phone page's secret token, creating and saving one if there is none."""
        return self._stored() or self.replace()

    def replace(self) -> str:
        secret = secrets.token_urlsafe(24)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path, mode=0o600) as file:
            file.write(f"{secret}\n".encode())
        return secret

    def admits(self, headers: Mapping[str, str]) -> bool:
        """Check a request's token against the saved one, which is re-read as it may change."""
        # The page has a header of its own, since a proxy's login needs Authorization for itself.
        scheme, _, bearer = headers.get("Authorization", "").partition(" ")
        offered = headers.get("X-Token") or (bearer if scheme.lower() == "bearer" else "")
        with contextlib.suppress(OSError):
            if offered.isascii() and (secret := self._stored()):
                return hmac.compare_digest(offered.strip(), secret)
        return False

    def _stored(self) -> str | None:
        try:
            text = self.path.read_text("utf-8-sig", "replace").strip()
        except FileNotFoundError:
            return None
        return text if re.fullmatch(r"[A-Za-z0-9_-]{16,}", text) else None
