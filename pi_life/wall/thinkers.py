"""The parts that think between frames: the gardener, and the watcher with its field guide."""

from collections.abc import Callable

import numpy as np

from pi_life.garden.gardener import Gardener
from pi_life.guide.entries import Guide
from pi_life.guide.watcher import Watcher
from pi_life.life.timeline import Event
from pi_life.life.world import World


class Thinkers:
    def __init__(
        self,
        watcher: Watcher | None,
        is_lit_at: Callable[[int], bool],
        rng: np.random.Generator,
    ) -> None:
        """Without a `watcher`, as in a recording of cells, there are no forecasts either."""
        self.watcher = watcher
        self.gardener: Gardener | None = None
        self._is_lit_at, self._rng = is_lit_at, rng

    @property
    def guide(self) -> Guide:
        return self.watcher.guide if self.watcher else {}

    @property
    def have_work(self) -> bool:
        return bool(self._with_work())

    def set_gardening(self, gardening: bool, world: World) -> None:
        if not gardening and not self.watcher:
            self.gardener = None
        elif self.gardener is None or self.gardener.tends != gardening:
            self.gardener = Gardener(world, gardening, self._is_lit_at, self._rng)

    def think(self, time_is_up: Callable[[], bool] = lambda: False) -> None:
        """They take turns, until this tick's work is done or the time is up."""
        while thinkers := self._with_work():
            for thinker in thinkers:
                thinker.think()
            if time_is_up():
                return

    def follow(self, event: Event) -> None:
        if self.gardener:
            self.gardener.follow(event)
        if self.watcher:
            self.watcher.follow(event)

    def _with_work(self) -> list[Gardener | Watcher]:
        return [one for one in (self.gardener, self.watcher) if one and one.has_work]
