"""The wall as the API describes it."""

from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from pi_life.arrays import Cells
from pi_life.controls.speed import TICKS
from pi_life.engine.apgcode import cells_of_apgcode
from pi_life.engine.census import census
from pi_life.engine.names import NAMES
from pi_life.guide.entries import rarest_first
from pi_life.life.timeline import ENDINGS
from pi_life.life.track import RARE_APGCODES
from pi_life.settings.check import LIVE
from pi_life.wall.snapshot import Snapshot

View = dict[str, object]


def state_of(wall: Snapshot) -> View:
    height, width = wall.world.shape
    return {key: wall.settings.value(key) for key in LIVE} | {
        "gardener": wall.settings.gardening,
        "width": width,
        "height": height,
        "generation": wall.world.board.generation,
        "population": wall.world.board.population,
        "darkness": wall.darkness,
        "showing": wall.showing,
        "undo": wall.history.undos[0].cause if wall.history.undos else None,
        "forecast": forecast_of(wall),
        "palettes": list(wall.settings.picture.all_palettes),
        "stamps": wall.stamps,
        "ticks": TICKS,
    }


def forecast_of(wall: Snapshot) -> View | None:
    if wall.forecast is None:
        return None
    track, generation, life = wall.forecast.track, wall.forecast.first, wall.settings.life
    ticks = generation - wall.world.board.generation
    top, left = track.corner_at(generation)
    return {
        "apgcode": track.found.apgcode,
        "name": track.found.name,
        "generation": generation,
        "seconds": None if life.paused else round(ticks * life.tick, 3),
        "x": left,
        "y": top,
    }


def sightings_of(wall: Snapshot) -> View:
    world = wall.world
    guide = [
        {
            "apgcode": apgcode,
            "name": NAMES.get(apgcode),
            "rare": apgcode in RARE_APGCODES,
            "count": entry.count,
            "first": _iso(entry.first),
            "last": _iso(entry.last),
            "stamped": entry.stamped,
            "picture": _picture_of_apgcode(apgcode),
        }
        for apgcode, entry in rarest_first(wall.guide)
    ]
    now = [
        {
            "apgcode": found.apgcode,
            "name": found.name,
            "kind": found.kind,
            "period": found.period,
            "x": found.left,
            "y": found.top,
            "width": found.width,
            "height": found.height,
        }
        for found in census(world.board.cells, rule=world.rule, edges=world.edges)
    ]
    generation = world.board.generation
    return {"guide": guide, "now": now, "generation": generation, "forecast": forecast_of(wall)}


def boards_of(wall: Snapshot) -> View:
    boards = [
        {
            "id": earlier.id,
            "until": _iso(earlier.date),
            "cause": earlier.cause,
            "ended_by": ENDINGS[earlier.cause],
            "generation": earlier.world.board.generation,
            "population": earlier.world.board.population,
            "width": earlier.world.shape[1],
            "height": earlier.world.shape[0],
            **earlier.world.laws,
        }
        for earlier in wall.history.boards
    ]
    return {"boards": boards}


def picture_of(cells: Cells) -> list[str]:
    """Rows such as ".O."."""
    return ["".join(row) for row in np.where(cells, "O", ".").tolist()]


@lru_cache(maxsize=512)
def _picture_of_apgcode(apgcode: str) -> list[str]:
    return picture_of(cells_of_apgcode(apgcode))


def _iso(date: float) -> str:
    return datetime.fromtimestamp(round(date), UTC).isoformat()
