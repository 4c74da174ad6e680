"""Takes commands to the timeline, and keeps the tick's beat."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.commands import Action, Change, Gesture, Push, Reseed, Resize, Stamp
from pi_life.controls.cursor import Cursor
from pi_life.controls.knob import Dials, Knob
from pi_life.controls.stamps import Stamps
from pi_life.curve import Curve
from pi_life.garden.gardener import Gardener
from pi_life.life.board import Board
from pi_life.life.seeding import seeded
from pi_life.life.timeline import Cause, Event, Timeline
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.night import darkness_at
from pi_life.picture.painter import Painter
from pi_life.picture.picture import Picture
from pi_life.settings.model import Settings


class Snapshot(NamedTuple):
    """The wall at one moment, safe for any thread to read."""

    settings: Settings
    world: World
    stamps: tuple[str, ...]
    darkness: float
    changes: int  # how many people have made
    chosen: Mapping[str, int]  # the settings among them, each with the number of its last change


class Wall:
    """Its clock, `now`, is in seconds from its start. A `date` is Unix time, and may jump."""

    def __init__(
        self,
        settings: Settings,
        shape: Shape,
        curve: Curve,
        first: Board | Cells | None,
        stamps: Stamps,
        date: float,
    ) -> None:
        """`first` is a saved board, a pattern's cells, or None for a new seeding."""
        # Each use of chance has its own stream, so that none disturbs what a seed gives another.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.life.seed).spawn(4))
        self._seeding, self._colouring, self._gardening, self._touching = streams
        self.settings, self._curve = settings, curve
        if isinstance(first, Board):
            board = self._resized(first, shape)
        else:
            board = self._seeded(shape) if first is None else Board.of(first, self._colouring)
        world = World(board, settings.life.rule, settings.life.edges)
        self.timeline = Timeline(world, self._colouring)
        self.timeline.followers.append(self._follow)
        self.ticks = 0
        self._stamps = stamps
        stamps.draw(self._touching)
        self._cursor = Cursor(shape)
        self._knob = Knob(self._cursor, stamps)
        self._ticked_at, self._awake_until = 0.0, -math.inf
        self._darkness = darkness_at(date, settings.night)
        self._changes, self._chosen = 0, dict[str, int]()
        self.picture = Picture(world, self._painter())
        self._gardener = Gardener(world, self._gardening) if settings.gardening else None

    @property
    def world(self) -> World:
        return self.timeline.world

    @property
    def has_thinking_to_do(self) -> bool:
        return self._gardener is not None and self._gardener.has_work

    def think(self, time_is_up: Callable[[], bool] = lambda: False) -> None:
        if self._gardener:
            self._gardener.think(time_is_up)

    def apply(self, command: Gesture | Action, now: float) -> None:
        if isinstance(command, Action):
            self._act(command, now)
            return
        night = self.settings.night
        self._awake_until = now + night.night_wake
        asleep = self.settings.picture.on and self._darkness == 1 and night.night_brightness == 0
        if asleep and command == Push(down=True):  # it looks off, so a long press must not mean off
            return
        if action := self._knob.interpret(command, Dials.of(self.settings), now):
            self._act(action, now)
        if now < self._knob.idle_from:
            hint = self._knob.hint(Dials.of(self.settings), self.world, now)
            self.picture.hint(hint, self._knob.idle_from)

    def advance(self, now: float, date: float) -> None:
        if now >= self._knob.next_wake and (held := self._knob.held(Dials.of(self.settings), now)):
            self._act(held, now)
        due = self._next_tick()
        if now >= due:
            # A late tick keeps the beat, but after a stall there is no catching up.
            self._ticked_at = due if now - due < self.settings.life.tick / 2 else now
            self._tick(now)
        darkness = 0 if now < self._awake_until else darkness_at(date, self.settings.night)
        if darkness != self._darkness:
            self._darkness = darkness
            self.picture.paint_with(self._painter(), now)

    def next_wake(self) -> float:
        return min(self._next_tick(), self._knob.next_wake)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.settings,
            self.world,
            self._stamps.names,
            self._darkness,
            self._changes,
            self._chosen,
        )

    def _follow(self, event: Event) -> None:
        self.picture.follow(event, self.settings.life.tick)
        if self._gardener:
            self._gardener.follow(event)
        self._cursor.shape = event.after.shape

    def _next_tick(self) -> float:
        life = self.settings.life
        return math.inf if life.paused else self._ticked_at + life.tick

    def _tick(self, now: float) -> None:
        self.ticks += 1
        self.timeline.step(now)
        care = self._gardener.care() if self._gardener else None
        if care == "reseed":
            self._reseed(Cause.GARDENER, now)
        elif care is not None:
            self.timeline.plant(care.cells, now)

    def _act(self, action: Action, now: float) -> None:
        self._changes += 1
        match action:
            case Change(values):
                self._change(values, now)
            case Stamp():
                self._stamp(action, now)
            case Reseed():
                self._reseed(Cause.RESEED, now)
            case Resize(shape):
                resized = self.world.with_board(self._resized(self.world.board, shape))
                self.timeline.replace(resized, Cause.RESIZE, now)
        if isinstance(action, Stamp | Reseed):
            self._awake_until = now + self.settings.night.night_wake

    def _change(self, values: Mapping[str, Any], now: float) -> None:
        old, new = self.settings, self.settings.changed(values)
        self.settings = new
        self._chosen = self._chosen | dict.fromkeys(values, self._changes)
        self._ticked_at = max(self._ticked_at, now - new.life.tick)
        world = World(self.world.board, new.life.rule, new.life.edges)
        if world != self.world:
            self.timeline.replace(world, Cause.RULE, now)
        if new.gardening != old.gardening:
            self._gardener = Gardener(world, self._gardening) if new.gardening else None
        self.picture.paint_with(self._painter(), now)
        if new.picture.on and not old.picture.on:
            self._awake_until = now + new.night.night_wake
        if any(key.startswith("night") for key in values):
            self._awake_until = -math.inf  # whoever sets the night wants to see it

    def _stamp(self, stamp: Stamp, now: float) -> None:
        cells = stamp.cells
        if cells is None:
            cells = self._stamps.upcoming(self.settings.patterns.stamp, self.world.shape)
            self._stamps.draw(self._touching)
        self.timeline.stamp(self.world.placed(cells, stamp.place or self._cursor.at(now)), now)

    def _reseed(self, cause: Cause, now: float) -> None:
        self.timeline.replace(self.world.with_board(self._seeded(self.world.shape)), cause, now)

    def _seeded(self, shape: Shape) -> Board:
        life = self.settings.life
        return Board.of(seeded(shape, life.seeding, life.density, self._seeding), self._colouring)

    def _resized(self, board: Board, shape: Shape) -> Board:
        """New room is seeded where the board is to fill a window. Elsewhere it starts empty."""
        fills = self.settings.display.fit and self.settings.patterns.pattern is None
        return board.laid_over(self._seeded(shape) if fills else board, shape)

    def _painter(self) -> Painter:
        picture = self.settings.picture
        light = Light.of(picture, self.settings.night, self._darkness)
        palette = picture.all_palettes[picture.palette]
        return Painter(palette, picture.background, light, self._curve)
