"""The wall at one moment, safe for any thread to read."""

from typing import NamedTuple

from pi_life.garden.scout import Sighting
from pi_life.guide.entries import Guide
from pi_life.guide.watcher import RareSighting
from pi_life.life.history import History, Undoable
from pi_life.life.world import World
from pi_life.settings.model import Settings, Values


class Snapshot(NamedTuple):
    settings: Settings
    world: World
    own_world: World  # the same, unless a pattern is on show
    showing: str | None
    history: History
    guide: Guide
    forecast: Sighting | None
    latest_sighting: RareSighting | None
    stamps: tuple[str, ...]
    stamp_rule: str | None  # that the chosen stamp is made for
    light_level: float  # 0 to 1, after the night has had its say
    darkness: float
    awake_seconds: float  # left, where it has been woken at night
    now: float
    date: float
    changes: int  # that people have made, and that are worth a save
    remembered: Values  # each live setting, as a start with no flags is to have it

    @property
    def undo(self) -> Undoable | None:
        return self.history.undo_at(self.date)
