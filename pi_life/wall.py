"""Takes commands to the timeline, and keeps the tick's beat."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.commands import (
    Action,
    Change,
    Gesture,
    Load,
    Reseed,
    Resize,
    Restore,
    Return,
    Show,
    Stamp,
    Step,
    Undo,
)
from pi_life.controls.cursor import Cursor
from pi_life.controls.homing import Homing
from pi_life.controls.intents import Intent, IntentReader
from pi_life.controls.knob import Dials, Knob
from pi_life.controls.stamps import Stamps
from pi_life.curve import Curve
from pi_life.garden.gardener import Gardener
from pi_life.life.board import Board
from pi_life.life.history import History, Pace
from pi_life.life.seeding import seeded
from pi_life.life.timeline import Cause, Event, Timeline
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.night import Night, darkness_at
from pi_life.picture.painter import Painter
from pi_life.picture.picture import Picture
from pi_life.settings.check import OF_THE_BOARD
from pi_life.settings.model import Settings

_SHOW_SECONDS = 30 * 60  # without input, after which the wall's own board comes back
_RELIT_PERCENT = 50  # for a wall that is turned on at a brightness of 0


class Chosen(NamedTuple):
    value: Any
    change: int  # its number, which tells choosing a value again from not choosing


class Showing(NamedTuple):
    name: str
    own_pace: Pace  # that the wall's own board was left at
    own_homing: Homing


class Snapshot(NamedTuple):
    """The wall at one moment, safe for any thread to read."""

    settings: Settings
    world: World
    own_world: World  # the same, unless a pattern is on show
    showing: str | None
    history: History
    stamps: tuple[str, ...]
    darkness: float
    date: float
    changes: int  # how many people have made
    chosen: Mapping[str, Chosen]  # the settings among them that are to be remembered


class Wall:
    """Its clock, `now`, is in seconds from its start. A `date` is Unix time, and may jump."""

    def __init__(
        self,
        settings: Settings,
        shape: Shape,
        curve: Curve,
        first: Board | Cells | None,
        history: History,
        stamps: Stamps,
        date: float,
    ) -> None:
        """`first` is a saved board, a pattern's cells, or None for a new seeding."""
        # Each use of chance has its own stream, so that none disturbs what a seed gives another.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.life.seed).spawn(4))
        self._seeding, self._colouring, self._gardening, self._touching = streams
        self.settings, self._curve, self._history, self._date = settings, curve, history, date
        if not isinstance(first, Board):
            first = self._seeded(shape) if first is None else Board.of(first, self._colouring)
        world = World(first, settings.life.rule, settings.life.edges)
        self.timeline = Timeline(world, self._colouring)
        self.timeline.followers.append(self._follow)
        self.ticks = 0
        self._stamps = stamps
        stamps.draw(self._touching)
        self._cursor = Cursor(shape)
        self._intents = IntentReader()
        self._knob = Knob(settings.controls.knob_modes, self._cursor, stamps)
        self._homing = self._new_homing()
        self._night = Night(settings.night, date)
        self._now = self._ticked_at = self._last_input_at = 0.0
        self._changes, self._chosen = 0, dict[str, Chosen]()
        self._showing: Showing | None = None
        self._light = self._light_now()
        self.picture = Picture(world, self._painter())
        self._gardener = Gardener(world, self._gardening) if settings.gardening else None
        if world.shape != shape:
            self._resize(shape, 0)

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
        self._now = now
        if isinstance(command, Action):
            self._last_input_at = now
            self._act(command, now)
        elif intent := self._intents.read(command, now, wary=self._night.is_asleep(now)):
            self._obey(intent, now)

    def advance(self, now: float, date: float) -> None:
        self._now, self._date = now, date
        if intent := self._intents.held(now):
            self._obey(intent, now)
        if speed := self._homing.speed_now(self.settings.life.tick, now):
            self._set(speed, now)
        if now >= self._last_input_at + _SHOW_SECONDS:
            self._end_any_show(now)
        due = self._next_tick()
        if now >= due:
            # A late tick keeps the beat, but after a stall there is no catching up.
            self._ticked_at = due if now - due < self.settings.life.tick / 2 else now
            self._tick(now)
        self._night.darkness = darkness_at(date, self.settings.night)
        if (self._night.darkness, self._night.is_woken(now)) != (
            self._light.warmth,
            self._light.woken,
        ):
            self._repaint(now)

    def next_wake(self) -> float:
        return min(self._next_tick(), self._intents.next_wake, self._homing.next_wake(self._now))

    def snapshot(self) -> Snapshot:
        return Snapshot(
            settings=self.settings,
            world=self.world,
            own_world=self.timeline.own_world,
            showing=self._showing.name if self._showing else None,
            history=self._history,
            stamps=self._stamps.names,
            darkness=self._night.darkness,
            date=self._date,
            changes=self._changes,
            chosen=self._chosen,
        )

    def _follow(self, event: Event) -> None:
        self.picture.follow(event, self.settings.life.tick)
        if self._gardener:
            self._gardener.follow(event)
        if event.cause is Cause.STEP:
            return
        if not self._showing:
            self._history = self._history.after(event, self._pace(), self._date)
        self._cursor.shape = event.after.shape
        self.settings = self.settings.changed(event.after.laws)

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

    def _obey(self, intent: Intent, now: float) -> None:
        """A person at the knob or the pad."""
        self._last_input_at = now
        self._homing.notice_input(now)
        dials = Dials.of(self.settings)
        if dials.lit:
            self._wake(now)
            if self._light.level == 0 and self._night.is_woken(now):  # they cannot see it yet
                self._intents.ignore_the_rest()
                self._repaint(now)
                return
        action = self._knob.action_for(intent, dials, now)
        if isinstance(action, Change) and "paused" in action.values:
            self._changes += 1
            self._set(action.values, now)
            life = self.settings.life
            self._remember(self._homing.knob_sets(life.tick, life.paused, now))
        elif action:
            self._act(action, now)
        if hint := self._knob.hint(Dials.of(self.settings), self.world, now):
            self.picture.hint(hint, self._knob.idle_from)
        else:
            self.picture.end_hint(now)

    def _wake(self, now: float) -> None:
        self._night.awake_until = now + self.settings.night.night_wake

    def _act(self, action: Action, now: float) -> None:
        self._changes += 1
        if isinstance(action, Reseed | Load | Restore | Return):
            self._end_any_show(now)
        match action:
            case Change(values):
                self._change(values, now)
            case Stamp():
                self._stamp(action, now)
            case Step():
                self._change({"paused": True}, now)
                self._tick(now)
            case Reseed():
                self._reseed(Cause.RESEED, now)
            case Load(layout):
                self._replace(layout.world(self._colouring), Cause.LOAD, now)
            case Restore(earlier):
                self._replace(earlier.world, Cause.RESTORE, now)
                paused = earlier.pace.paused or self.settings.life.paused
                self._change(earlier.pace._replace(paused=paused)._asdict(), now)
            case Undo():
                self._undo(now)
            case Show(name, layout):
                self._show(name, layout.world(self._colouring), now)
            case Resize(shape):
                self._resize(shape, now)
        if not isinstance(action, Change | Resize):
            self._wake(now)

    def _change(self, values: Mapping[str, Any], now: float) -> None:
        """By a person, so it is remembered."""
        if values.get("on") and "brightness" not in values and not self.settings.picture.brightness:
            values = {**values, "brightness": _RELIT_PERCENT}
        if "tick" in values or "paused" in values:
            self._homing.owner_sets(values.get("tick"))
        self._remember(values)
        laws = self.world.laws | {key: values[key] for key in self.world.laws if key in values}
        if laws != self.world.laws:
            self.timeline.replace(World(self.world.board, **laws), Cause.RULE, now)
        if values.get("on") and self._light.level == 0:
            self._wake(now)
        if any(key.startswith("night") for key in values):
            self._night.awake_until = -math.inf  # whoever sets the night wants to see it
        self._set(values, now)

    def _remember(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            if not (self._showing and key in OF_THE_BOARD):
                self._chosen = self._chosen | {key: Chosen(value, self._changes)}

    def _set(self, values: Mapping[str, Any], now: float) -> None:
        self.settings = self.settings.changed(values)
        self._ticked_at = max(self._ticked_at, now - self.settings.life.tick)
        if not self.settings.gardening:
            self._gardener = None
        elif self._gardener is None:
            self._gardener = Gardener(self.world, self._gardening)
        self._repaint(now)

    def _stamp(self, stamp: Stamp, now: float) -> None:
        cells = stamp.cells
        if cells is None:
            cells = self._stamps.upcoming(self.settings.patterns.stamp, self.world.shape)
            self._stamps.draw(self._touching)
        place = stamp.place
        if place is None:  # whoever made it does not know where the cursor is
            place = self._cursor.take_for_a_stamp(now)
            self.picture.ripple(place, now)
        self.timeline.stamp(self.world.placed(cells, place), now)

    def _reseed(self, cause: Cause, now: float) -> None:
        self.timeline.replace(self.world.with_board(self._seeded(self.world.shape)), cause, now)

    def _undo(self, now: float) -> None:
        if self._showing:
            self._end_any_show(now)
        elif self._history.undos:
            self._replace(self._history.undos[0].world, Cause.UNDO, now)

    def _replace(self, world: World, cause: Cause, now: float) -> None:
        """With a world that may be of another size, and under other laws."""
        self._remember({k: law for k, law in world.laws.items() if law != self.world.laws[k]})
        self.timeline.replace(self._resized(world, self.world.shape), cause, now)
        self._ticked_at = now

    def _show(self, name: str, world: World, now: float) -> None:
        showing = self._showing or Showing(name, self._pace(), self._homing)
        self._showing, self._homing = showing._replace(name=name), self._new_homing()
        self._set({"gardener": False}, now)
        self.timeline.show(self._resized(world, self.world.shape), now)
        self._ticked_at = now

    def _end_any_show(self, now: float) -> None:
        if self._showing:
            shape, (_, pace, self._homing), self._showing = self.world.shape, self._showing, None
            self.timeline.end_show(now)
            self._set(pace._asdict(), now)
            self._ticked_at = now
            if self.world.shape != shape:
                self._resize(shape, now)

    def _resize(self, shape: Shape, now: float) -> None:
        self.timeline.replace(self._resized(self.world, shape), Cause.RESIZE, now)

    def _resized(self, world: World, shape: Shape) -> World:
        """New room is seeded where the board is to fill a window. Elsewhere it starts empty."""
        if world.shape == shape:
            return world
        is_a_pattern = self._showing or self.settings.patterns.pattern
        fills = self.settings.display.fit and not is_a_pattern
        under = self._seeded(shape) if fills else world.board
        return world.with_board(world.board.laid_over(under, shape))

    def _seeded(self, shape: Shape) -> Board:
        life = self.settings.life
        return Board.of(seeded(shape, life.seeding, life.density, self._seeding), self._colouring)

    def _pace(self) -> Pace:
        life = self.settings.life
        return Pace(life.tick, life.paused, life.gardener)

    def _new_homing(self) -> Homing:
        return Homing(self.settings.controls.home_after, self.settings.life.tick)

    def _repaint(self, now: float) -> None:
        self._light = self._light_now()
        self.picture.paint_with(self._painter(), now)

    def _light_now(self) -> Light:
        darkness, woken = self._night.darkness, self._night.is_woken(self._now)
        return Light.of(self.settings.picture, self.settings.night, darkness, woken)

    def _painter(self) -> Painter:
        picture = self.settings.picture
        palette = picture.all_palettes[picture.palette]
        return Painter(palette, picture.background, self._light, self._curve)
