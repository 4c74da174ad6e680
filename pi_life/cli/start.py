"""What a run and a recording share: from settings to a wall."""

import contextlib
from collections.abc import Iterator

from pi_life.arrays import MOST_BOARD_SIDE, Cells, Shape
from pi_life.board import Board
from pi_life.controls.stamps import Stamps
from pi_life.errors import InputError
from pi_life.patterns.library import Library
from pi_life.settings import forms
from pi_life.settings.check import SettingError, Values, combined, live_change
from pi_life.settings.model import Settings
from pi_life.settings.sources import Sources
from pi_life.wall import Wall

_USUAL_SHAPE = (32, 64)


class Start:
    """Reads every pattern that the settings name, before any display is opened."""

    def __init__(self, sources: Sources) -> None:
        self._sources, settings = sources, sources.settings
        self._library = Library(sources.patterns_folder)
        with _concerning("stamps"):
            self._pool = [self._library.find(name) for name in settings.stamps]
        self.shape = forms.size(settings.size) if settings.size else _USUAL_SHAPE
        self._pattern, self._its_world = None, {}
        if settings.pattern is not None:
            with _concerning("pattern"):
                self._pattern = self._library.find(settings.pattern)
                rule, grid = self._pattern.world()
                self._its_world["rule"] = str(rule)
                if grid:
                    forms.check_shape(grid.shape)
                    self._its_world["edges"] = grid.edges
                    self.shape = self.shape if "size" in sources.flags else grid.shape

    def stamps(self, shape: Shape = (MOST_BOARD_SIDE, MOST_BOARD_SIDE)) -> Stamps:
        if "stamps" in self._sources.file | self._sources.flags:  # the usual ones suit any board
            with _concerning("stamps"):
                for pattern in self._pool:
                    pattern.as_stamp(shape)
        return Stamps(self._pool, self._library.patterns, shape)

    def settings(self, stamps: Stamps, choices: Values) -> Settings:
        """With a person's saved choices and the pattern's own rule, where no flag beats them."""
        settings = self._sources.with_choices(choices | self._its_world, stamps.names)
        return combined(settings, live_change({"stamp": settings.stamp}, settings, stamps.names))

    def wall(self, shape: Shape, saved: Board | None, choices: Values, date: float) -> Wall:
        forms.check_shape(shape)
        stamps = self.stamps(shape)
        first: Board | Cells | None = saved
        if self._pattern and not saved:
            with _concerning("pattern"):
                first = self._pattern.on_board(shape)
        return Wall(self.settings(stamps, choices), shape, first, stamps, date)


@contextlib.contextmanager
def _concerning(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise SettingError(key, str(error)) from None
