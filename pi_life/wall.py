"""Everything that changes. Time is passed in, so a test can live through a day in seconds."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from pi_life.arrays import Cells, Shape
from pi_life.board import Board, placed
from pi_life.commands import Action, Change, Gesture, Push, Reseed, Resize, Stamp
from pi_life.controls.cursor import Cursor
from pi_life.controls.knob import Knob
from pi_life.controls.stamps import Stamps
from pi_life.engine.gardener import Gardener, Planting
from pi_life.engine.rule import parse_rule
from pi_life.engine.seeding import seeded
from pi_life.picture.light import Light
from pi_life.picture.night import night_at
from pi_life.picture.painter import Painter
from pi_life.picture.picture import Picture
from pi_life.settings.model import Settings

_QUICK, _SLOW = 0.6, 3.0  # seconds that a dissolve takes: asked for, or of the wall's own accord


class Snapshot(NamedTuple):
    """The wall at one moment, safe for any thread to read."""

    settings: Settings
    board: Board
    stamps: tuple[str, ...]
    night: float
    changes: int  # how many people have made
    chosen: Mapping[str, int]  # the settings among them, each with the number of its last change


class Wall:
    """Its clock, `now`, is in seconds from its start. A `date` is Unix time, and may jump."""

    def __init__(
        self,
        settings: Settings,
        shape: Shape,
        first: Board | Cells | None,
        stamps: Stamps,
        date: float,
    ) -> None:
        """`first` is a saved board, a pattern's cells, or None for a new seeding."""
        # Each use of chance has its own stream, so that none disturbs what a seed gives another.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.seed).spawn(4))
        self._seeding, self._colouring, self._gardening, self._touching = streams
        self.settings = settings
        if isinstance(first, Board):
            self.board = self._resized(first, shape)
        else:
            self.board = self._seeded(shape) if first is None else Board.of(first, self._colouring)
        self.ticks = 0
        self._stamps = stamps
        stamps.draw(self._touching)
        self._cursor = Cursor(self.board.shape)
        self._knob = Knob(self._cursor, stamps)
        self._ticked_at, self._awake_until = 0.0, -math.inf
        self._night = night_at(date, settings)
        self._changes, self._chosen = 0, dict[str, int]()
        self._painter = Painter(settings, Light.of(settings, self._night))
        self.picture = Picture(self.board, self._painter)
        self._hire_gardener()

    def apply(self, command: Gesture | Action, now: float) -> None:
        if isinstance(command, Action):
            self._act(command, now)
            return
        self._awake_until = now + self.settings.night_wake
        asleep = self.settings.on and self._night == 1 and self.settings.night_brightness == 0
        if asleep and command == Push(down=True):  # it looks off, so a long press must not mean off
            return
        if action := self._knob.interpret(command, self.settings, now):
            self._act(action, now)
        if now < self._knob.idle_from:
            self.picture.hint(self._knob.hint(self.settings, now), self._knob.idle_from)

    def advance(self, now: float, date: float) -> None:
        if action := self._knob.held(self.settings, now):
            self._act(action, now)
        if now >= (due := self._next_tick()):
            # A late tick keeps the beat, but after a stall there is no catching up.
            self._ticked_at = due if now - due < self.settings.tick / 2 else now
            self._tick(now)
        self._night = 0 if now < self._awake_until else night_at(date, self.settings)
        if (light := Light.of(self.settings, self._night)) != self._painter.light:
            dusk = light.warmth > self._painter.light.warmth
            self._repaint(light, now, _SLOW if dusk else _QUICK)

    def next_wake(self) -> float:
        return min(self._next_tick(), self._knob.next_wake)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.settings, self.board, self._stamps.names, self._night, self._changes, self._chosen
        )

    def _next_tick(self) -> float:
        return math.inf if self.settings.paused else self._ticked_at + self.settings.tick

    def _tick(self, now: float) -> None:
        self.ticks += 1
        settings = self.settings
        self.board = self.board.stepped(settings.rule, settings.edges, self._colouring)
        care = self.gardener.tend() if self.gardener else None
        if isinstance(care, Planting):
            stamp = placed(care.cells, care.centre, self.board.shape, settings.edges)
            self.board = self.board.stamped(stamp, self._colouring, glowing=False)
        if care == "reseed":
            self._replace_board(self._seeded(self.board.shape), now)
        else:
            self.picture.fade_to(self.board, now, settings.tick)

    def _act(self, action: Action, now: float) -> None:
        self._changes += 1
        match action:
            case Change(values):
                self._change(values, now)
            case Stamp():
                self._stamp(action, now)
            case Reseed():
                self._replace_board(self._seeded(self.board.shape), now)
            case Resize(shape):
                self._cursor.shape = shape
                self._replace_board(self._resized(self.board, shape), now)
        if isinstance(action, Stamp | Reseed):
            self._awake_until = now + self.settings.night_wake

    def _change(self, values: Mapping[str, Any], now: float) -> None:
        old, new = self.settings, replace(self.settings, **values)
        self.settings = new
        self._chosen = self._chosen | dict.fromkeys(values, self._changes)
        self._ticked_at = max(self._ticked_at, now - new.tick)
        if (new.rule, new.edges, new.gardener) != (old.rule, old.edges, old.gardener):
            self._hire_gardener()
        if Painter.depends_on(new) != Painter.depends_on(old):
            self._repaint(self._painter.light, now, _QUICK)
        if new.on and not old.on:
            self._awake_until = now + new.night_wake
        if any(key.startswith("night") for key in values):
            self._awake_until = -math.inf  # whoever sets the night wants to see it

    def _stamp(self, stamp: Stamp, now: float) -> None:
        shape, cells = self.board.shape, stamp.cells
        if cells is None:
            cells = self._stamps.upcoming(self.settings.stamp, shape)
            self._stamps.draw(self._touching)
        whole = placed(cells, stamp.place or self._cursor.at(now), shape, self.settings.edges)
        self.board = self.board.stamped(whole, self._colouring, glowing=True)
        self.picture.amend(self.board)
        if self.gardener:
            self.gardener.replan(self.board.cells)

    def _seeded(self, shape: Shape) -> Board:
        cells = seeded(shape, self.settings.seeding, self.settings.density, self._seeding)
        return Board.of(cells, self._colouring)

    def _resized(self, board: Board, shape: Shape) -> Board:
        """New room is seeded where the board is to fill a window. Elsewhere it starts empty."""
        fill = self.settings.fit and self.settings.pattern is None
        return board.laid_over(self._seeded(shape) if fill else board, shape)

    def _replace_board(self, board: Board, now: float) -> None:
        self.board = board
        self.picture.dissolve_to(board, self._painter, now, _SLOW)
        self._hire_gardener()

    def _repaint(self, light: Light, now: float, seconds: float) -> None:
        self._painter = Painter(self.settings, light)
        self.picture.dissolve_to(self.board, self._painter, now, seconds)

    def _hire_gardener(self) -> None:
        rule, edges = parse_rule(self.settings.rule), self.settings.edges
        self.gardener = (
            Gardener(self.board.cells, rule, edges, self._gardening)
            if self.settings.gardening
            else None
        )
