"""What Linux says about the machine."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")

    @property
    def model(self) -> str:
        return self.read("/proc/device-tree/model").strip("\0\n")

    @property
    def is_pi(self) -> bool:
        return self.model.startswith("Raspberry Pi")

    @property
    def is_pi_5(self) -> bool:
        return self.model.startswith(("Raspberry Pi 5", "Raspberry Pi Compute Module 5"))

    @property
    def has_mock_pins(self) -> bool:
        return os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock"

    @property
    def modules(self) -> list[str]:
        return [line.partition(" ")[0] for line in self.read("/proc/modules").splitlines()]

    @property
    def gpio_chips(self) -> list[str]:
        return sorted(f"/dev/{chip.name}" for chip in self._at("/dev").glob("gpiochip*"))

    def has(self, path: str) -> bool:
        return os.path.exists(self._at(path))

    def read(self, path: str) -> str:
        """Nothing, where there is no such file."""
        try:
            return self._at(path).read_text(errors="replace")
        except OSError:
            return ""

    def may_write(self, path: str) -> bool:
        return os.access(self._at(path), os.R_OK | os.W_OK)

    def _at(self, path: str) -> Path:
        return self.root / path.lstrip("/")
