"""This module defines the gardener's plan of stamps, saved with the board so it can resume."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from pi_life.grid import Place
from pi_life.life.symmetry import Symmetry

Phase: TypeAlias = Literal["wild", "thinning", "bloom"]


class Box(NamedTuple):
    """A rectangle that starts on the board, and may continue across a wrapped edge."""

    top: int
    left: int
    height: int
    width: int


class Forecast(Struct, frozen=True):
    apgcode: str
    first: int  # the generation at which it arises
    box: Box


class Cycle(Struct, frozen=True):
    """The wall's stage (ordinary Life, clearing the board, or a bloom), and when it ends."""

    phase: Phase
    thins_at: int  # when thinning starts or, once it has started, when it is given up
    blooms_until: int = 0
    symmetry: Symmetry | None = None  # of this bloom, or of the last one
    is_left_alone: bool = False  # a person's own board, for as long as it is lively

    @property
    def mirror(self) -> Symmetry | None:
        """The symmetry that a stamp must keep, or None outside a bloom."""
        return self.symmetry if self.phase == "bloom" else None

    @property
    def ends_at(self) -> int:
        return self.blooms_until if self.phase == "bloom" else self.thins_at


class Leg(Struct, frozen=True):
    """One step of the gardener's plan: a stamp, and the sightings expected before the next one."""

    start: int
    until: int
    cycle: Cycle
    stamp: tuple[Place, ...] = ()
    sightings: tuple[Forecast, ...] = ()
    is_hopeless: bool = False  # the board has lulled, and no stamp would help


class Plan(Struct, frozen=True):
    legs: tuple[Leg, ...]  # from the present one on
    is_tended: bool  # the settings under which it was made
    has_blooms: bool

    def leg_at(self, generation: int) -> Leg:
        return next((leg for leg in self.legs if generation < leg.until), self.legs[-1])

    def forecast_at(self, generation: int) -> Forecast | None:
        coming = (one for leg in self.legs for one in leg.sightings if one.first > generation)
        return min(coming, key=lambda one: one.first, default=None)
