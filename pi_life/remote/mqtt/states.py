"""What Home Assistant is shown. It records every change, so nothing here may jitter."""

import json
import math
from datetime import UTC, datetime

from pi_life.wall.lighting import ASLEEP_FROM_DARKNESS
from pi_life.wall.snapshot import Snapshot

_POPULATION_SECONDS = 60.0
_DUE_WITHIN_SECONDS = 30.0
_UNKNOWN = "None"


class States:
    def __init__(self) -> None:
        self._population, self._counted_at = 0, -math.inf
        self._due_date = -math.inf

    def of(self, wall: Snapshot, now: float) -> dict[str, str]:
        """Each payload, by the last level of its topic."""
        if now >= self._counted_at + _POPULATION_SECONDS:
            self._population, self._counted_at = wall.world.board.population, now
        life, undo = wall.settings.life, wall.undo
        next_rare = wall.forecast.track.found.name if wall.forecast else None
        return {
            "light": _light(wall),
            "speed": f"{life.tick:.3f}".rstrip("0").rstrip("."),
            "pause": _on_or_off(life.paused),
            "population": str(self._population),
            "night_mode": wall.settings.night.night,
            "night": _on_or_off(wall.darkness >= ASLEEP_FROM_DARKNESS),
            "forecast": next_rare or _UNKNOWN,
            "forecast_due": self._due(wall),
            "undo": json.dumps({"takes_back": undo.cause if undo else None}),
        }

    def _due(self, wall: Snapshot) -> str:
        life = wall.settings.life
        if wall.forecast is None or life.paused:
            return _UNKNOWN
        date = wall.date + (wall.forecast.first - wall.world.board.generation) * life.tick
        # Between two ticks the estimate slides by a whole tick, which is no news.
        if abs(date - self._due_date) > life.tick + _DUE_WITHIN_SECONDS:
            self._due_date = date
        return datetime.fromtimestamp(round(self._due_date), UTC).isoformat()


def _light(wall: Snapshot) -> str:
    """A black wall is off, whatever made it black, so that there is a way to turn it on."""
    picture = wall.settings.picture
    state = {
        "state": _on_or_off(wall.light_level > 0),
        "brightness": picture.brightness,
        "color_mode": "brightness",
        "effect": picture.palette,
    }
    return json.dumps(state)


def _on_or_off(is_on: bool) -> str:
    return "ON" if is_on else "OFF"
