"""The aurora style draws active cells bright, settled ones dim, and a glow where life has been.

Its hues change with the time of day, passing through the palette's colours once from midnight.
"""

import time
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.displays.curve import Curve
from pi_life.engine.evolve import evolve
from pi_life.grid import Shape, block_sums
from pi_life.life.world import OLDEST_TICKS, World
from pi_life.picture.light import Light
from pi_life.picture.oklab import Colours, lab_from, lab_of, rgb_of
from pi_life.picture.styles import ColourIndices, Scene, Style

_CURTAINS = 12  # tints across the board, from one side of the hour's hue to the other
_CURTAIN_DEGREES = 24
_CURTAIN_SWAY_SECONDS = 3 * 3600
_SEASON_HOURS = 2  # by which summer's colours run ahead, and winter's behind

# Hues in Oklch. Dim yellow looks olive, so deep tones lean to violet and stay clear of it.
_YELLOW_DEGREES, _VIOLET_DEGREES = 105, 290
# The night's warm tint turns a green olive and a pale colour brown, but keeps a deep rose rosy.
_NIGHT_DEGREES, _NIGHT_DEEPENING = 332, 0.07
_DEEP_LEAN_DEGREES = 48
_DEEP_RANGE_DEGREES = (175, 380)
_RARE_DEGREES_ON_BLACK, _RARE_DEGREES_ON_PAPER = 100, 85  # gold
_TOUCH_RANGE_DEGREES = (220, 335)  # blue to pink, which stay apart from gold for all eyes

_SHADES = 14  # of a live cell, from at rest to in action. Two more follow them:
_SHIP_SHADE, _RARE_SHADE = _SHADES, _SHADES + 1
_GLOWS = 24
_GRAINS = 8  # dither thresholds, for a glow that lies between two of the display's levels
_RARE_HALO = 1.6
_GLOW_NEEDS_STEPS = 4  # display levels needed below that of a resting cell
_MOST_VIVID_CHROMA = 0.12

Field = NDArray[np.float32]  # 0 to 1 for each cell

_AGES = np.arange(OLDEST_TICKS + 1, dtype=np.float32)
_SETTLING_TICKS = 7  # in which a cell that has come to rest loses most of its brightness
_YOUTH_OF_AGE = np.exp(-_AGES / _SETTLING_TICKS)
_WARMTH_OF_AGE = 0.65 * (1 - _AGES / OLDEST_TICKS) ** 1.5 + 0.35 * np.exp(-_AGES / 12)
_FULL_STIR_SHARE = 0.22  # of the cells around, changing


class _Tones(NamedTuple):
    """How light and how colourful each kind of cell is drawn, when colours are at their fullest."""

    glow: tuple[float, float]
    at_rest: tuple[float, float]
    in_action: tuple[float, float]
    ship: tuple[float, float]
    rare: tuple[float, float]
    touch: tuple[float, float]


_ON_BLACK = _Tones(
    (0.27, 0.075), (0.52, 0.16), (0.76, 0.16), (0.995, 0.01), (0.92, 0.2), (0.88, 0.07)
)
_ON_PAPER = _Tones(
    (0.93, 0.045), (0.72, 0.11), (0.52, 0.17), (0.15, 0.05), (0.8, 0.17), (0.33, 0.14)
)


class Aurora(Style):
    changes_with_time = True

    def numbers(self, scene: Scene) -> ColourIndices:
        world, board = scene.world, scene.world.board
        stir = stir_of(world)
        shades, warmth = (stir.now * (_SHADES - 1) + 0.5).astype(np.uint16), stir.lately
        for track in scene.notable:
            cells = track.cells_at(board.generation)
            shades.put(cells, _RARE_SHADE if track.is_rare else _SHIP_SHADE)
        if any(track.is_rare for track in scene.notable):
            rare = (shades == _RARE_SHADE).astype(np.float32)
            warmth = warmth + _RARE_HALO * blurred(rare, world.wraps, passes=3)
        glows = (np.minimum(warmth, 1) * (_GLOWS - 1) + 0.5).astype(np.uint16)
        within_a_curtain = np.where(board.cells, shades, glows * _GRAINS + _grain(board.shape))
        numbers: ColourIndices = within_a_curtain * _CURTAINS + _curtains(board.shape, self._date)
        return numbers

    def live_colours(self) -> Colours:
        return self._live_colours

    @cached_property
    def _live_colours(self) -> Colours:
        tones, (bright, deep, vividness) = self._tones, self._hues
        rare_hue = _RARE_DEGREES_ON_PAPER if self.on_paper else _RARE_DEGREES_ON_BLACK
        at_rest = self._tone(tones.at_rest, deep, vividness)
        in_action = self._tone(tones.in_action, bright, vividness)
        if not self.on_paper:
            in_action[:, 0] -= _NIGHT_DEEPENING * self._darkness
        shades = [
            *np.linspace(at_rest, in_action, _SHADES),
            self._tone(tones.ship, bright, vividness),
            self._tone(tones.rare, np.full(_CURTAINS, rare_hue), 1),
        ]
        return rgb_of(np.array(shades)).reshape(-1, 3)

    def dead_colours(self, light: Light, curve: Curve) -> Colours:
        _, deep, vividness = self._hues
        full_glow = rgb_of(self._tone(self._tones.glow, deep, vividness))
        strengths = np.linspace(0, 1 - self._darkness, _GLOWS)  # it is gone at night
        strengths *= light.level**0.5  # or, in dim light, the glow would rival the live cells
        if not self._has_room_for_a_glow(light, curve):
            strengths[:] = 0
        glows = self.background + np.multiply.outer(strengths, full_glow - self.background)
        glows = light.dimmed(glows, curve)
        grains = np.stack([_on_a_step(glows, n / _GRAINS, curve) for n in range(_GRAINS)], axis=1)
        grains[strengths == 0] = light.dimmed(self.background, curve)
        return grains.reshape(-1, 3)

    def touch_colour(self) -> Colours:
        """Return stamped cells' colour, set apart by lightness for colour-blind viewers."""
        bright, _, vividness = self._hues
        hue = np.clip([_round_from_yellow(bright.mean())], *_TOUCH_RANGE_DEGREES)
        return rgb_of(self._tone(self._tones.touch, hue, vividness))

    def _has_room_for_a_glow(self, light: Light, curve: Curve) -> bool:
        """Return whether the display can show a faint glow that is dimmer than a live cell."""
        dimmest_live = light.dimmed(self.live_colours(), curve).max(axis=1).min()
        return bool(np.searchsorted(curve.steps, dimmest_live) > _GLOW_NEEDS_STEPS)

    @property
    def _tones(self) -> _Tones:
        return _ON_PAPER if self.on_paper else _ON_BLACK

    def _tone(
        self, tone: tuple[float, float], hues: NDArray[np.float64], vividness: float
    ) -> Colours:
        lightness, chroma = tone
        background = lab_of(self.background)[0]
        if self.on_paper:
            lightness *= background
        else:
            lightness += (1 - lightness) * background**1.5
        return lab_from(lightness, chroma * vividness, hues)

    @cached_property
    def _hues(self) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
        """Each vertical colour band's bright and dark hue, and their vividness from 0 to 1."""
        _, a, b = lab_of(np.vstack([self._colours, self._colours[0]])).T
        hues, stops = np.degrees(np.arctan2(b, a)), np.linspace(0, 24, len(a))
        hour = _hour_of_the_wheel(self._date)
        bright = np.interp(hour, stops, np.unwrap(hues, period=360))
        vividness = min(1, float(np.interp(hour, stops, np.hypot(a, b))) / _MOST_VIVID_CHROMA)
        deep = np.interp(hour, stops, _round_from_yellow(hues))
        bright += (_NIGHT_DEGREES - _round_from_yellow(bright)) * self._darkness
        deep += (_NIGHT_DEGREES + _DEEP_LEAN_DEGREES / 2 - deep) * self._darkness
        deep += np.clip(_VIOLET_DEGREES - deep, -_DEEP_LEAN_DEGREES, _DEEP_LEAN_DEGREES)
        tints = np.linspace(-_CURTAIN_DEGREES, _CURTAIN_DEGREES, _CURTAINS)
        return bright + tints, np.clip(deep + tints, *_DEEP_RANGE_DEGREES), vividness


def _round_from_yellow(hues: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """Renumber hue angles so that a blend between any two never passes through yellow."""
    return np.asarray(_YELLOW_DEGREES + (hues - _YELLOW_DEGREES) % 360)


def _hour_of_the_wheel(date: float) -> float:
    local = time.gmtime(date)  # `date` is already in the wall's time zone
    hour = local.tm_hour + local.tm_min / 60
    season = -np.cos(2 * np.pi * (local.tm_yday + hour / 24 + 10) / 365)  # -1 in late December
    return float(hour + _SEASON_HOURS * season) % 24


@lru_cache(maxsize=2)
def _curtains(shape: Shape, date: float) -> NDArray[np.uint16]:
    """Return a tint for each cell, forming wavy vertical bands that sway over the hours."""
    down, across = (2 * np.pi * np.arange(side) / side for side in shape)
    sway = 2 * np.pi * date / _CURTAIN_SWAY_SECONDS
    waves = np.sin(across + sway + 0.9 * np.sin(down - 0.6 * sway)[:, np.newaxis])
    return np.asarray(np.rint((waves + 1) / 2 * (_CURTAINS - 1)), np.uint16)


@lru_cache(maxsize=2)
def _grain(shape: Shape) -> NDArray[np.uint16]:
    """Return a dither threshold for each cell, spread evenly by the R2 sequence."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    return np.asarray((0.56984 * rows + 0.75488 * columns) % 1 * _GRAINS, np.uint16)


def _on_a_step(values: Colours, threshold: float, curve: Curve) -> Colours:
    """Round colours down to levels the display can show, first adding `threshold` of a level.

    Varying the threshold by cell avoids visible bands, and keeps faint violet from turning blue.
    """
    steps = np.array(curve.steps)
    position = np.interp(values, steps, np.arange(len(steps)))
    return np.asarray(steps[(position + threshold).astype(int)], float)


class Stir(NamedTuple):
    now: Field
    lately: Field


def stir_of(world: World) -> Stir:
    board, next_cells = world.board, world.next_cells()
    changing = board.cells ^ evolve(next_cells, rule=world.rule, edges=world.edges)
    blinking = (board.cells ^ next_cells) & ~changing
    ages = np.where(blinking, OLDEST_TICKS, board.ages)  # blinkers count as settled
    around = blurred(changing.astype(np.float32), world.wraps, passes=1) / _FULL_STIR_SHARE
    now = np.maximum(np.minimum(around, 1), 0.7 * _YOUTH_OF_AGE.take(ages))
    return Stir(now, blurred(_WARMTH_OF_AGE.take(ages).astype(np.float32), world.wraps, passes=3))


def blurred(field: Field, wraps: bool, passes: int) -> Field:
    """Blur a 2D array by taking the mean of each 3x3 block, `passes` times over."""
    return block_sums(field, wraps, passes) * float(1 / 9**passes)
