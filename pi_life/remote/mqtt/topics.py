"""The names of one wall's topics."""

from typing import NamedTuple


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
        """Home Assistant's stays where it is whatever the prefix, unless its owner moves it too."""
        return sorted({"homeassistant/status", f"{self.discovery_prefix}/status"})
