"""Describe the wall as JSON-ready data, for the page and for MQTT."""

import contextlib
import math
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from pi_life.controls.speed import TICKS
from pi_life.engine.rule import NAMED_RULES, parse_rule
from pi_life.garden.cycle import can_bloom
from pi_life.grid import Cells, Place, placed
from pi_life.life.plan import Box
from pi_life.life.timeline import ENDINGS
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.census import search
from pi_life.objects.guide import rarest_first, still_to_find, what_it_does
from pi_life.objects.names import NAMES
from pi_life.objects.sightings import is_rare
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import PatternError
from pi_life.picture.night import local_time, next_turn, utc_offset_seconds
from pi_life.settings.check import LIVE
from pi_life.settings.forms import colour
from pi_life.wall import words
from pi_life.wall.wall import Snapshot

View = dict[str, object]

_LARGEST_PREVIEW_CELLS = 64  # a side
_NAME_OF_RULE = {parse_rule(name): name for name in NAMED_RULES}
_MOST_HERE = 16
_LEAST_REACH_CELLS = 4
_REACH_SHARE = 1 / 32  # of the board's width: a fingertip, on a phone


def state_of(wall: Snapshot) -> View:
    (height, width), sleeps_at = wall.world.shape, wall.date + wall.awake_seconds
    return {key: wall.setting(key) for key in LIVE} | {
        "gardener": wall.settings.gardening,
        "width": width,
        "height": height,
        "generation": wall.world.board.generation,
        "population": wall.world.board.population,
        "rule_code": str(parse_rule(wall.world.rule)),
        "rule_name": _NAME_OF_RULE.get(parse_rule(wall.world.rule)),
        "stamp_rule": wall.stamp_rule,
        "light": math.ceil(round(100 * wall.light_level, 3)),
        "darkness": wall.darkness,
        "awake_until": _on_the_clock(sleeps_at, wall) if wall.awake_seconds else None,
        "showing": wall.showing,
        "undo": wall.undo.cause if wall.undo else None,
        "undo_id": wall.undo.id if wall.undo else None,
        "latest_earlier": wall.history.earlier[0].id if wall.history.earlier else None,
        "phase": wall.phase,
        "can_bloom": can_bloom(wall.world),
        "forecast": forecast_of(wall),
        "here": [_kind_of(apgcode) | _box_of(box) for apgcode, box in wall.here[:_MOST_HERE]],
        "words": _words_of(wall),
        "latest_sighting": wall.diary[0].id if wall.diary else None,
        "rules": list(NAMED_RULES),
        "palettes": list(wall.settings.picture.all_palettes),
        "stamps": wall.stamps,
        "ticks": TICKS,
    }


def palettes_of(wall: Snapshot) -> View:
    palettes = {
        name: [f"#{bytes(colour(text)).hex()}" for text in palette.colours]
        for name, palette in wall.settings.picture.all_palettes.items()
    }
    return {"palettes": palettes}


def night_of(wall: Snapshot) -> View:
    night = wall.settings.night
    turn_date, dims = next_turn(wall.date, night) or (None, False)
    turns_at = _on_the_clock(turn_date, wall) if turn_date else None
    return {
        "time": _on_the_clock(wall.date, wall),
        "zone": local_time(wall.date, night).tzname(),
        "utc_offset_hours": utc_offset_seconds(wall.date, night) / 3600,
        "dims_at": turns_at if dims else None,
        "brightens_at": None if dims else turns_at,
    }


def patterns_of(library: Library, wall: Snapshot) -> View:
    patterns = []
    for name, card in library.cards.items():
        picture = None
        if max(card.shape) <= _LARGEST_PREVIEW_CELLS and card.population:
            with contextlib.suppress(PatternError):  # its file has gone
                picture = picture_of(library.named(name)[1].cells)
        height, width = card.shape
        facts = {"name": name, "kind": card.kind, "rule": card.plain_rule, "picture": picture}
        patterns.append(facts | {"width": width, "height": height, "fits": name in wall.stamps})
    return {"patterns": patterns}


def forecast_of(wall: Snapshot) -> View | None:
    forecast = wall.forecast
    if forecast is None:
        return None
    when = {"generation": forecast.first, "seconds": seconds_to_forecast(wall)}
    return _kind_of(forecast.apgcode) | when | _box_of(forecast.box)


def _box_of(box: Box) -> View:
    return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}


def seconds_to_forecast(wall: Snapshot) -> float | None:
    life = wall.settings.life
    if wall.forecast is None or life.paused:
        return None
    return round((wall.forecast.first - wall.world.board.generation) * life.tick, 3)


def sightings_of(wall: Snapshot) -> View:
    return guide_of(wall) | objects_of(wall) | {"forecast": forecast_of(wall)}


def guide_of(wall: Snapshot) -> View:
    guide = [
        {
            **_kind_of(apgcode),
            "count": entry.count,
            "first": iso_date(entry.first),
            "last": iso_date(entry.last),
            "stamped": entry.stamped > 0,
            "stamped_count": entry.stamped,
        }
        for apgcode, entry in rarest_first(wall.guide)
    ]
    return {"guide": guide, "to_find": list(map(_kind_of, still_to_find(wall.guide)))}


def diary_of(wall: Snapshot) -> View:
    diary = [
        {
            "id": entry.id,
            **_kind_of(entry.apgcode),
            "time": iso_date(entry.date),
            "generation": entry.generation,
            **_box_of(entry.box),
            "ticks": entry.ticks,
            "first": entry.is_first,
        }
        for entry in wall.diary
    ]
    return {"diary": diary}


def _kind_of(apgcode: str) -> View:
    return {
        "apgcode": apgcode,
        "name": NAMES.get(apgcode),
        "rare": is_rare(apgcode),
        "does": what_it_does(apgcode),
        "picture": _picture_of_apgcode(apgcode),
    }


def _words_of(wall: Snapshot) -> View:
    news = [
        {
            "when": one.when,
            "title": words.title_of(one.apgcode),
            "text": one.text,
            "line": one.line,
            "picture": _picture_of_apgcode(one.apgcode),
        }
        for one in words.news_of(wall)
    ]
    return {
        "phase_title": words.phase_title(wall),
        "phase_text": words.phase_text(wall),
        "speed": words.speed_text(wall.settings.life.tick),
        "news": news,
    }


def objects_of(wall: Snapshot, near: Place | None = None) -> View:
    world, among = wall.world, None
    if near:
        side = 2 * max(_LEAST_REACH_CELLS, int(_REACH_SHARE * world.shape[1])) + 1
        among = placed(np.ones((side, side), bool), near, world.shape, world.edges == "wrap")
    now = [
        {
            "apgcode": found.apgcode,
            "name": found.name,
            "kind": found.kind,
            "period": found.period,
            "travel": found.travel[::-1],
            "does": what_it_does(found.apgcode) if world.is_life else None,
            **_box_of(Box(found.top, found.left, found.height, found.width)),
        }
        for found in search(world.board.cells, world.rule, world.edges, among)
        if found
    ]
    return {"now": now, "generation": world.board.generation}


def boards_of(wall: Snapshot) -> View:
    boards = [
        {
            "id": earlier.id,
            "until": iso_date(earlier.until),
            "cause": earlier.cause,
            "ended_by": ENDINGS[earlier.cause],
            "generation": earlier.world.generation,
            "population": earlier.world.population,
            "width": earlier.world.shape[1],
            "height": earlier.world.shape[0],
            "rule": earlier.world.rule,
            "edges": earlier.world.edges,
            "hung_seconds": round(earlier.hung_seconds),
            "shown_for": words.duration(earlier.hung_seconds),
        }
        for earlier in wall.history.earlier
    ]
    return {"boards": boards}


def picture_of(cells: Cells) -> list[str]:
    """Return the cells as rows of text, such as ".O.", where O is a live cell."""
    return ["".join(row) for row in np.where(cells, "O", ".").tolist()]


@lru_cache(maxsize=512)
def _picture_of_apgcode(apgcode: str) -> list[str]:
    return picture_of(cells_of_apgcode(apgcode))


def _on_the_clock(date: float, wall: Snapshot) -> str:
    return f"{local_time(date, wall.settings.night):%H:%M}"


def iso_date(date: float) -> str:
    return datetime.fromtimestamp(round(date), UTC).isoformat()
