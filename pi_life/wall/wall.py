"""Takes commands to the timeline, and keeps the tick's beat."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pi_life import commands
from pi_life.commands import Action, Adopt, Change, Gesture
from pi_life.controls.cursor import Cursor
from pi_life.controls.homing import Homing
from pi_life.controls.intents import Intent, IntentReader
from pi_life.controls.knob import Dials, Knob
from pi_life.controls.stamps import Stamps
from pi_life.curve import Curve
from pi_life.guide.entries import Guide, united
from pi_life.guide.watcher import Watcher
from pi_life.life.timeline import Cause, Event, Moment
from pi_life.life.world import Laws, World
from pi_life.picture.night import darkness_at
from pi_life.picture.picture import Picture
from pi_life.picture.style import Scene
from pi_life.settings.model import Settings, Values
from pi_life.wall.boards import Boards, Opening
from pi_life.wall.lighting import ASLEEP_FROM_DARKNESS, Lighting
from pi_life.wall.snapshot import Snapshot
from pi_life.wall.thinkers import Thinkers

_SHOW_SECONDS = 30 * 60  # without input, after which the wall's own board comes back
_RELIT_PERCENT = 50  # for a wall that is turned on at a brightness of 0
_PACE = ("tick", "paused", "gardener")
_WORTH_A_SAVE = (Cause.STAMP, Cause.RESEED, Cause.RULE, Cause.LOAD, Cause.RESTORE, Cause.UNDO)


class Memory(NamedTuple):
    guide: Guide | None  # None where no one will ask what is on the board
    settings: Values  # each live one, as a start with no flags is to have it
    watches_a_pattern: bool  # by --pattern, so that a change of pace is for this run only


class Wall:
    """Its clock, `now`, is in seconds from its start. A `date` is Unix time, and may jump."""

    def __init__(
        self, settings: Settings, stamps: Stamps, opening: Opening, memory: Memory, date: float
    ) -> None:
        # Each use of chance has its own stream, so that none disturbs what a seed gives another.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.life.seed).spawn(4))
        seeding, self._colouring, gardening, self._touching = streams
        self.settings, self.ticks = settings, 0
        guide, self._remembered, self._watches_a_pattern = memory
        self._when = Moment(0, date)
        self._ticked_at = self._last_input_at = 0.0
        self._changes = 0
        self._before_the_show: tuple[Values, Homing] | None = None

        self._boards = Boards(settings, opening, seeding, self._colouring)
        self._timeline = self._boards.timeline
        self._timeline.followers.append(self._follow)

        self._stamps, self._cursor = stamps, Cursor(opening.shape)
        stamps.draw(self._touching)
        self._knob = Knob(settings.controls.knob_modes, self._cursor, stamps)
        self._intents, self._homing = IntentReader(), self._new_homing()

        self._lighting = Lighting(settings.picture, settings.night, date)
        is_a_pattern = opening.pattern is not None and self.world.board.generation == 0
        watcher = None if guide is None else Watcher(self.world, guide, is_a_pattern, date)
        self.thinkers = Thinkers(watcher, self._is_lit_at, gardening)
        self.thinkers.set_gardening(settings.gardening, self.world)

    @property
    def world(self) -> World:
        return self._timeline.world

    def picture_for(self, curve: Curve, now: float) -> Picture:
        """A picture of the wall for a display with this curve, which follows it from now on."""
        return self._lighting.new_picture(self.world, curve, now)

    def apply(self, command: Gesture | Action | Adopt, now: float) -> None:
        self._when = Moment(now, self._when.date + now - self._when.now)
        if isinstance(command, Adopt):
            self._boards.adopt(command.boards)
            if watcher := self.thinkers.watcher:
                watcher.guide = united(watcher.guide, command.guide)
        elif isinstance(command, Action):
            self._last_input_at = now
            self._act(command, now)
        elif intent := self._intents.read(command, now, wary=self._lighting.is_asleep(now)):
            self._obey(intent, now)

    def advance(self, now: float, date: float) -> None:
        self._when = Moment(now, date)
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
            self._tick()
        self._lighting.advance(now, date)

    def next_wake(self) -> float:
        return min(
            self._next_tick(), self._intents.next_wake, self._homing.next_wake(self._when.now)
        )

    def snapshot(self) -> Snapshot:
        gardener, watcher = self.thinkers.gardener, self.thinkers.watcher
        return Snapshot(
            settings=self.settings,
            world=self.world,
            own_world=self._timeline.own_world,
            showing=self._timeline.showing,
            history=self._boards.history,
            guide=self.thinkers.guide,
            forecast=gardener.forecast if gardener else None,
            latest_sighting=watcher.latest_sighting if watcher else None,
            stamps=self._stamps.names,
            stamp_rule=self._stamps.rule_of(self.settings.patterns.stamp),
            light_level=self._lighting.level,
            darkness=self._lighting.darkness,
            awake_seconds=self._lighting.awake_seconds(self._when.now),
            now=self._when.now,
            date=self._when.date,
            changes=self._changes,
            remembered=self._remembered,
        )

    # ---- The timeline ----

    def _follow(self, event: Event) -> None:
        self.thinkers.follow(event)
        scene = Scene(event.after, self.thinkers.watcher.notable if self.thinkers.watcher else ())
        for picture in self._lighting.pictures:
            picture.follow(event, scene, self.settings.life.tick)
        if event.cause is Cause.STEP:
            return
        self._cursor.shape = event.after.shape
        laws = event.after.laws._asdict()
        if event.cause in _WORTH_A_SAVE and not event.is_on_show:
            self._changes += 1
            self._remember({k: law for k, law in laws.items() if law != self.settings.value(k)})
        if event.cause in (Cause.LOAD, Cause.RESTORE, Cause.UNDO, Cause.SHOW, Cause.RETURN):
            self._ticked_at = event.when.now
        self.settings = self.settings.changed(laws)

    def _next_tick(self) -> float:
        life = self.settings.life
        return math.inf if life.paused else self._ticked_at + life.tick

    def _tick(self) -> None:
        self.ticks += 1
        self._timeline.step(self._when)
        care = self.thinkers.gardener.care() if self.thinkers.gardener else None
        if isinstance(care, np.ndarray):
            self._timeline.plant(care, self._when)
        elif care == "reseed":
            self._boards.reseed(Cause.GARDENER, self._when)

    def _is_lit_at(self, generation: int) -> bool:
        life = self.settings.life
        if life.seed is not None:  # a seed gives the same day, at whatever hour it starts
            return True
        date = self._when.date + (generation - self.world.board.generation) * life.tick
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
            self._set(action.values, now)
            life = self.settings.life
            self._remember(self._homing.knob_sets(life.tick, life.paused, now))
        elif action:
            self._act(action, now)
        hint = self._knob.hint(Dials.of(self.settings), self.world, now)
        for picture in self._lighting.pictures:
            picture.hint(hint, until=self._knob.idle_from if hint else now)

    def _act(self, action: Action, now: float) -> None:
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
                self._changes += 1
                self._tick()
            case commands.Reseed():
                self._boards.reseed(Cause.RESEED, self._when)
            case commands.Load(layout):
                self._boards.begin(layout.world(self._colouring), Cause.LOAD, self._when)
            case commands.Restore(board_id):
                self._boards.restore(board_id, self._when)
            case commands.Undo() if self._timeline.showing:
                self._end_any_show(now)
            case commands.Undo():
                self._boards.undo(self._when)
            case commands.Show(name, layout):
                self._show(name, layout.world(self._colouring), now)
            case commands.Resize(shape):
                self._boards.resize(shape, self._when)

    # ---- Settings ----

    def _change(self, values: Mapping[str, Any], now: float) -> None:
        """By a person, so it is remembered."""
        if values.get("on") and "brightness" not in values and not self.settings.picture.brightness:
            values = {**values, "brightness": _RELIT_PERCENT}
        if "tick" in values or "paused" in values:
            self._homing.owner_sets(values.get("tick"))
        laws = Laws(values.get("rule", self.world.rule), values.get("edges", self.world.edges))
        if not laws.mean_the_same_as(self.world.laws):
            self._boards.begin(World(self.world.board, *laws), Cause.RULE, self._when)
        values = {key: value for key, value in values.items() if key not in Laws._fields}
        self._remember(values)
        if values.get("on") and self._lighting.is_black:
            self._lighting.wake(now)
        if any(key.startswith("night") for key in values):
            self._lighting.let_sleep()  # whoever sets the night wants to see it
        self._set(values, now)

    def _remember(self, values: Mapping[str, Any]) -> None:
        if self._timeline.showing or self._watches_a_pattern:
            values = {k: value for k, value in values.items() if k not in _PACE + Laws._fields}
        remembered = {**self._remembered, **values}
        if remembered != self._remembered:
            self._remembered, self._changes = remembered, self._changes + 1

    def _set(self, values: Mapping[str, Any], now: float) -> None:
        self.settings = settings = self.settings.changed(values)
        self._ticked_at = max(self._ticked_at, now - settings.life.tick)
        self.thinkers.set_gardening(settings.gardening, self.world)
        self._lighting.set(settings.picture, settings.night, now)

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
        self._boards.stamp(self.world.placed(cells, place), self._when)

    def _show(self, name: str, world: World, now: float) -> None:
        pace = {key: self.settings.value(key) for key in _PACE}
        self._before_the_show = self._before_the_show or (pace, self._homing)
        self._homing = self._new_homing()
        self._boards.show(name, world, self._when)
        self._set({"gardener": False}, now)

    def _end_any_show(self, now: float) -> None:
        if self._before_the_show:
            (pace, self._homing), self._before_the_show = self._before_the_show, None
            self._boards.end_show(self._when)
            self._set(pace, now)
