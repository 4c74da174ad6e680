"""Takes commands to the timeline, and keeps the tick's beat."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pi_life import commands
from pi_life.arrays import Cells, Shape
from pi_life.commands import Action, Change, Gesture
from pi_life.controls.cursor import Cursor
from pi_life.controls.homing import Homing
from pi_life.controls.intents import Intent, IntentReader
from pi_life.controls.knob import Dials, Knob
from pi_life.controls.stamps import Stamps
from pi_life.curve import Curve
from pi_life.guide.entries import Guide
from pi_life.guide.watcher import Watcher
from pi_life.life.board import Board
from pi_life.life.history import History, Pace
from pi_life.life.timeline import Cause, Event, Timeline
from pi_life.life.world import World
from pi_life.picture.night import darkness_at
from pi_life.picture.picture import Picture
from pi_life.picture.style import Scene
from pi_life.settings.check import OF_THE_BOARD
from pi_life.settings.model import Settings
from pi_life.wall.boards import BoardMaker
from pi_life.wall.lighting import ASLEEP_FROM_DARKNESS, Lighting
from pi_life.wall.snapshot import Chosen, Snapshot
from pi_life.wall.thinkers import Thinkers

_SHOW_SECONDS = 30 * 60  # without input, after which the wall's own board comes back
_RELIT_PERCENT = 50  # for a wall that is turned on at a brightness of 0


class Beginning(NamedTuple):
    board: Board | Cells | None  # a saved one, a pattern's cells, or None for a new seeding
    history: History
    guide: Guide | None  # None where no one will ask what is on the board
    date: float


class _Showing(NamedTuple):
    name: str
    own_pace: Pace  # that the wall's own board was left at
    own_homing: Homing


class Wall:
    """Its clock, `now`, is in seconds from its start. A `date` is Unix time, and may jump."""

    def __init__(
        self, settings: Settings, shape: Shape, stamps: Stamps, beginning: Beginning
    ) -> None:
        # Each use of chance has its own stream, so that none disturbs what a seed gives another.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.life.seed).spawn(4))
        seeding, self._colouring, gardening, self._touching = streams
        self.settings, self.ticks = settings, 0
        board, self._history, guide, self._date = beginning
        self._now = self._ticked_at = self._last_input_at = 0.0
        self._changes, self._chosen = 0, dict[str, Chosen]()
        self._showing: _Showing | None = None

        self._maker = BoardMaker(settings.life, seeding, self._colouring)
        is_a_pattern = isinstance(board, np.ndarray)
        if board is None:
            board = self._maker.seeded(shape, settings.life.rule)
        elif not isinstance(board, Board):
            board = Board.of(board, self._colouring)
        world = World(board, settings.life.rule, settings.life.edges)
        self._timeline = Timeline(world, self._colouring)
        self._timeline.followers.append(self._follow)

        self._stamps, self._cursor = stamps, Cursor(shape)
        stamps.draw(self._touching)
        self._knob = Knob(settings.controls.knob_modes, self._cursor, stamps)
        self._intents, self._homing = IntentReader(), self._new_homing()

        self._lighting = Lighting(settings.picture, settings.night, self._date)
        watcher = None if guide is None else Watcher(world, guide, is_a_pattern, self._date)
        self.thinkers = Thinkers(watcher, self._is_lit_at, gardening)
        self.thinkers.set_gardening(settings.gardening, world)
        if world.shape != shape:
            self._resize(shape, 0)

    @property
    def world(self) -> World:
        return self._timeline.world

    def picture_for(self, curve: Curve, now: float) -> Picture:
        """A picture of the wall for a display with this curve, which follows it from now on."""
        return self._lighting.new_picture(self.world, curve, now)

    def apply(self, command: Gesture | Action, now: float) -> None:
        self._now = now
        if isinstance(command, Action):
            self._last_input_at = now
            self._act(command, now)
        elif intent := self._intents.read(command, now, wary=self._lighting.is_asleep(now)):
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
        self._lighting.advance(now, date)

    def next_wake(self) -> float:
        return min(self._next_tick(), self._intents.next_wake, self._homing.next_wake(self._now))

    def snapshot(self) -> Snapshot:
        gardener, watcher = self.thinkers.gardener, self.thinkers.watcher
        return Snapshot(
            settings=self.settings,
            world=self.world,
            own_world=self._timeline.own_world,
            showing=self._showing.name if self._showing else None,
            history=self._history,
            guide=self.thinkers.guide,
            forecast=gardener.forecast if gardener else None,
            latest_sighting=watcher.latest_sighting if watcher else None,
            stamps=self._stamps.names,
            stamp_rule=self._stamps.rule_of(self.settings.patterns.stamp),
            light_level=self._lighting.level,
            darkness=self._lighting.darkness,
            awake_seconds=self._lighting.awake_seconds(self._now),
            date=self._date,
            changes=self._changes,
            chosen=self._chosen,
        )

    # ---- The timeline ----

    def _follow(self, event: Event) -> None:
        self.thinkers.follow(event, self._date, is_on_show=self._showing is not None)
        scene = Scene(event.after, self.thinkers.watcher.notable if self.thinkers.watcher else ())
        for picture in self._lighting.pictures:
            picture.follow(event, scene, self.settings.life.tick)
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
        self._timeline.step(now)
        care = self.thinkers.gardener.care() if self.thinkers.gardener else None
        if isinstance(care, np.ndarray):
            self._timeline.plant(care, now)
        elif care == "reseed":
            self._reseed(Cause.GARDENER, now)

    def _is_lit_at(self, generation: int) -> bool:
        life = self.settings.life
        if life.seed is not None:  # a seed gives the same day, at whatever hour it starts
            return True
        date = self._date + (generation - self.world.board.generation) * life.tick
        return darkness_at(date, self.settings.night) < ASLEEP_FROM_DARKNESS

    # ---- People ----

    def _obey(self, intent: Intent, now: float) -> None:
        """A person at the knob or the pad."""
        self._last_input_at = now
        self._homing.notice_input(now)
        dials = Dials.of(self.settings)
        if dials.lit:
            was_black = self._lighting.is_black
            self._lighting.wake(now)
            if was_black and not self._lighting.is_black:  # they could not see what they did
                self._intents.ignore_the_rest()
                return
        action = self._knob.action_for(intent, dials, now)
        if isinstance(action, Change) and "paused" in action.values:
            self._changes += 1
            self._set(action.values, now)
            life = self.settings.life
            self._remember(self._homing.knob_sets(life.tick, life.paused, now))
        elif action:
            self._act(action, now)
        hint = self._knob.hint(Dials.of(self.settings), self.world, now)
        for picture in self._lighting.pictures:
            picture.hint(hint, until=self._knob.idle_from if hint else now)

    def _act(self, action: Action, now: float) -> None:
        self._changes += 1
        if not isinstance(action, Change | commands.Resize):
            self._lighting.wake(now)
        if isinstance(action, commands.Reseed | commands.Load | commands.Restore | commands.Return):
            self._end_any_show(now)
        match action:
            case Change(values):
                self._change(values, now)
            case commands.Stamp():
                self._stamp(action, now)
            case commands.Step():
                self._change({"paused": True}, now)
                self._tick(now)
            case commands.Reseed():
                self._reseed(Cause.RESEED, now)
            case commands.Load(layout):
                self._replace(layout.world(self._colouring), Cause.LOAD, now)
            case commands.Restore(earlier):
                self._replace(earlier.world, Cause.RESTORE, now)
                paused = earlier.pace.paused or self.settings.life.paused
                self._change(earlier.pace._replace(paused=paused)._asdict(), now)
            case commands.Undo() if self._showing:
                self._end_any_show(now)
            case commands.Undo() if self._history.undos:
                earlier = self._history.undos[0]
                self._replace(earlier.world, Cause.UNDO, now)
                if earlier.cause is Cause.RESTORE:  # which brought a pace of its own
                    self._change(earlier.pace._asdict(), now)
            case commands.Show(name, layout):
                self._show(name, layout.world(self._colouring), now)
            case commands.Resize(shape) if shape != self.world.shape:
                self._resize(shape, now)

    # ---- Settings ----

    def _change(self, values: Mapping[str, Any], now: float) -> None:
        """By a person, so it is remembered."""
        if values.get("on") and "brightness" not in values and not self.settings.picture.brightness:
            values = {**values, "brightness": _RELIT_PERCENT}
        if "tick" in values or "paused" in values:
            self._homing.owner_sets(values.get("tick"))
        self._remember(values)
        laws = self.world.laws | {key: values[key] for key in self.world.laws if key in values}
        if laws != self.world.laws:
            self._timeline.replace(World(self.world.board, **laws), Cause.RULE, now)
        if values.get("on") and self._lighting.is_black:
            self._lighting.wake(now)
        if any(key.startswith("night") for key in values):
            self._lighting.let_sleep()  # whoever sets the night wants to see it
        self._set(values, now)

    def _remember(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            if not (self._showing and key in OF_THE_BOARD):
                self._chosen = self._chosen | {key: Chosen(value, self._changes)}

    def _set(self, values: Mapping[str, Any], now: float) -> None:
        self.settings = settings = self.settings.changed(values)
        self._ticked_at = max(self._ticked_at, now - settings.life.tick)
        self.thinkers.set_gardening(settings.gardening, self.world)
        self._lighting.set(settings.picture, settings.night, now)

    def _pace(self) -> Pace:
        life = self.settings.life
        return Pace(life.tick, life.paused, life.gardener)

    def _new_homing(self) -> Homing:
        return Homing(self.settings.controls.home_after, self.settings.life.tick)

    # ---- The board ----

    def _stamp(self, stamp: commands.Stamp, now: float) -> None:
        cells, place = stamp.cells, stamp.place
        if cells is None:
            cells = self._stamps.upcoming(self.settings.patterns.stamp, self.world.shape)
            self._stamps.draw(self._touching)
        if place is None:  # whoever made it does not know where the cursor is
            place = self._cursor.take_for_a_stamp(now)
            for picture in self._lighting.pictures:
                picture.ripple(place, now)
        self._timeline.stamp(self.world.placed(cells, place), now)

    def _reseed(self, cause: Cause, now: float) -> None:
        board = self._maker.seeded(self.world.shape, self.world.rule)
        self._timeline.replace(self.world.with_board(board), cause, now)

    def _replace(self, world: World, cause: Cause, now: float) -> None:
        """With a world that may be of another size, and under other laws."""
        self._remember({k: law for k, law in world.laws.items() if law != self.world.laws[k]})
        self._timeline.replace(self._resized(world, self.world.shape), cause, now)
        self._ticked_at = now

    def _show(self, name: str, world: World, now: float) -> None:
        showing = self._showing or _Showing(name, self._pace(), self._homing)
        self._showing, self._homing = showing._replace(name=name), self._new_homing()
        self._timeline.show(self._resized(world, self.world.shape), now)
        self._set({"gardener": False}, now)
        self._ticked_at = now

    def _end_any_show(self, now: float) -> None:
        if self._showing is None:
            return
        shape, showing = self.world.shape, self._showing
        self._showing, self._homing = None, showing.own_homing
        self._timeline.end_show(now)
        self._set(showing.own_pace._asdict(), now)
        self._ticked_at = now
        if self.world.shape != shape:
            self._resize(shape, now)

    def _resize(self, shape: Shape, now: float) -> None:
        self._timeline.replace(self._resized(self.world, shape), Cause.RESIZE, now)

    def _resized(self, world: World, shape: Shape) -> World:
        """New room is seeded where the board is to fill a window. Elsewhere it starts empty."""
        is_a_pattern = self._showing or self.settings.patterns.pattern
        return self._maker.resized(world, shape, self.settings.display.fit and not is_a_pattern)
