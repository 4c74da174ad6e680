"""The wall applies commands to the board, and steps it at a steady pace."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pi_life.controls.intents import Act, Gesture, Intent, IntentReader
from pi_life.controls.knob import Knob
from pi_life.controls.speed import Speed
from pi_life.controls.stamping import Cursor, Stamps
from pi_life.displays.curve import Curve
from pi_life.garden.gardener import Gardener
from pi_life.life.plan import Box, Forecast, Phase
from pi_life.life.timeline import Cause, Event, Moment
from pi_life.life.world import Laws, World
from pi_life.objects.diary import Diary
from pi_life.objects.guide import Guide
from pi_life.objects.sightings import Track
from pi_life.objects.watcher import Watcher
from pi_life.picture.night import darkness_at
from pi_life.picture.picture import Picture
from pi_life.picture.styles import Scene
from pi_life.settings.model import KnobMode, Settings, Values
from pi_life.wall import commands
from pi_life.wall.boards import Boards, Opening
from pi_life.wall.commands import Action, Change
from pi_life.wall.history import History, Undoable
from pi_life.wall.lighting import ASLEEP_FROM_DARKNESS, Lighting
from pi_life.wall.live_settings import LiveSettings

_SHOW_SECONDS = 30 * 60  # without input, after which the wall's own board comes back
_WORTH_A_SAVE = (Cause.STAMP, Cause.RESEED, Cause.RULE, Cause.LOAD, Cause.RESTORE, Cause.UNDO)
_START_A_NEW_BEAT = (Cause.LOAD, Cause.RESTORE, Cause.UNDO, Cause.SHOW, Cause.RETURN)


class Snapshot(NamedTuple):
    """The wall's state at one moment, which is safe for any thread to read."""

    settings: Settings  # for the current rule and edges, see `world`
    world: World
    own_world: World  # the same as `world`, unless a pattern is being watched
    showing: str | None
    history: History
    guide: Guide
    diary: Diary
    news: Diary  # the latest sightings of this run
    notable: list[Track]  # the spaceships and the rare objects on the board
    knob_mode: KnobMode | None
    stamps: tuple[str, ...]
    stamp_rule: str | None  # the rule that the chosen stamp is made for
    light_level: float  # 0 to 1, including the night's dimming
    darkness: float
    awake_seconds: float  # until the wall dims again, if it was woken at night
    now: float
    date: float
    changes: int  # how many changes people have made to the board
    pairing_requests: int  # how often the knob has been held to ask for a QR code
    remembered: Values  # the live settings for the next start with no flags

    @property
    def undo(self) -> Undoable | None:
        return self.history.undo_at(self.date)

    @property
    def forecast(self) -> Forecast | None:
        """The next rare sighting that will happen if no one changes the board."""
        return self.world.plan.forecast_at(self.world.board.generation) if self.world.plan else None

    @property
    def here(self) -> list[tuple[str, Box]]:
        """The catalogue code and the bounding box of each rare object now on the board."""
        generation = self.world.board.generation
        return [(one.found.apgcode, one.box_at(generation)) for one in self.notable if one.is_rare]

    @property
    def phase(self) -> Phase:
        return self.world.cycle.phase if self.world.cycle else "wild"

    def setting(self, key: str) -> Any:
        return getattr(self.world, key) if key in Laws._fields else self.settings.value(key)


class Wall:
    """The running wall. Its `now` is seconds since start; its `date` is Unix time, and may jump."""

    def __init__(
        self,
        live: LiveSettings,
        stamps: Stamps,
        opening: Opening,
        notes: tuple[Guide, Diary] | None,
        date: float,
    ) -> None:
        """Set up the wall. With `notes=None`, it does not identify the objects on its board."""
        settings = live.in_force
        # Separate random streams keep one use of randomness from altering another in a seeded run.
        streams = map(np.random.default_rng, np.random.SeedSequence(settings.life.seed).spawn(4))
        seeding, self._colouring, gardening, self._touching = streams
        self._live, self._when = live, Moment(0, date)
        self._ticked_at = self._last_input_at = self._code_until = 0.0
        self.ticks = self._changes = self._pairing_requests = 0

        self._boards = Boards(settings, opening, seeding, self._colouring)
        self._timeline = self._boards.timeline
        self._timeline.followers.append(self._follow)

        self._stamps, self._cursor, self._intents = stamps, Cursor(opening.shape), IntentReader()
        self._knob = Knob(settings.controls.knob_modes, self._cursor, stamps)
        stamps.draw(self._touching)

        self._lighting = Lighting(settings, date)
        is_a_pattern = opening.pattern is not None and self.world.board.generation == 0
        self.watcher = Watcher(self._timeline, *notes, is_a_pattern, date) if notes else None
        guide = self.watcher.guide if self.watcher else None
        self.gardener = Gardener(
            self._timeline, lambda: live.in_force, self._is_lit_at, guide, is_a_pattern, gardening
        )

    @property
    def world(self) -> World:
        return self._timeline.world

    @property
    def settings(self) -> Settings:
        return self._live.in_force

    def picture_for(self, curve: Curve, now: float) -> Picture:
        """Return a new, self-updating picture of the board, suited to one display's brightness."""
        return self._lighting.new_picture(self.world, self.settings, curve, now)

    def apply(self, command: Gesture | Action, now: float) -> None:
        self._when, before = Moment(now, self._when.date + now - self._when.now), self.settings
        if isinstance(command, Action):
            self._act(command)
        elif intent := self._intents.read(command, now, wary=self._lighting.is_asleep(now)):
            self._obey(intent)
        self._show_any_hold()
        self._catch_up_with_settings(before)

    def advance(self, now: float, date: float) -> None:
        self._when, before = Moment(now, date), self.settings
        if intent := self._intents.held(now):
            self._obey(intent)
            self._show_any_hold()
        self._live.ease_home(now)
        if now >= self._last_input_at + _SHOW_SECONDS:
            self._end_any_show()
        self._catch_up_with_settings(before)
        due = self._next_tick()
        if now >= due:
            # A slightly late tick keeps to the schedule, but ticks missed in a stall are skipped.
            self._ticked_at = due if now - due < self.settings.life.tick / 2 else now
            self._tick()
        self._lighting.advance(self.settings, self._when)

    def next_wake(self) -> float:
        homing = self._live.homing.next_wake(self._when.now)
        return min(self._next_tick(), self._intents.next_wake, homing)

    def background_work(self) -> list[Gardener | Watcher]:
        """Return whichever of the gardener and the rare object finder still has work to do."""
        return [one for one in (self.gardener, self.watcher) if one and one.has_work]

    def finish_background_work(self) -> None:
        while workers := self.background_work():
            for worker in workers:
                worker.think()

    def snapshot(self) -> Snapshot:
        remembered = self._live.remembered
        if not self._live.watches_a_pattern:
            laws = self._timeline.own_world.laws._asdict().items()
            remembered = remembered | {k: law for k, law in laws if law != self.settings.value(k)}
        return Snapshot(
            settings=self.settings,
            world=self.world,
            own_world=self._timeline.own_world,
            showing=self._timeline.showing,
            history=self._boards.history,
            guide=self.watcher.guide if self.watcher else {},
            diary=self.watcher.diary if self.watcher else (),
            news=self.watcher.news if self.watcher else (),
            notable=self.watcher.notable if self.watcher else [],
            knob_mode=self._knob.mode_at(self._when.now),
            stamps=self._stamps.names,
            stamp_rule=self._stamps.rule_of(self.settings.patterns.stamp),
            light_level=self._lighting.light.level,
            darkness=self._lighting.darkness,
            awake_seconds=self._lighting.awake_seconds(self._when.now),
            now=self._when.now,
            date=self._when.date,
            changes=self._changes,
            pairing_requests=self._pairing_requests,
            remembered=remembered,
        )

    def _next_tick(self) -> float:
        life = self.settings.life
        return math.inf if life.paused else self._ticked_at + life.tick

    def _tick(self) -> None:
        self.ticks += 1
        self._timeline.step(self._when)
        care = self.gardener.care()
        if isinstance(care, np.ndarray):
            self._timeline.plant(care, self._when)
        elif care == "reseed":
            self._boards.reseed(Cause.GARDENER, self._when)

    def _follow(self, event: Event) -> None:
        self.gardener.follow(event)
        if self.watcher:
            self.watcher.follow(event)
        scene = Scene(event.after, self.watcher.notable if self.watcher else ())
        for picture in self._lighting.pictures:
            picture.follow(event, scene, self.settings.life.tick)
        if event.when.now < self._knob.idle_from:  # the stamp's preview follows its clearing
            self._show_any_hint()
        if event.cause in _WORTH_A_SAVE and not event.is_on_show:
            self._changes += 1
        if event.cause in _START_A_NEW_BEAT:
            self._ticked_at = event.when.now

    def _catch_up_with_settings(self, before: Settings) -> None:
        if self.settings is not before:
            self._ticked_at = max(self._ticked_at, self._when.now - self.settings.life.tick)
            self.gardener.heed_the_settings()
            self._lighting.repaint(self.settings, self._when.now)

    def _is_lit_at(self, generation: int) -> bool:
        life = self.settings.life
        if life.seed is not None:  # a seeded run must not depend on the time of day
            return True
        date = self._when.date + (generation - self.world.board.generation) * life.tick
        return darkness_at(date, self.settings.night) < ASLEEP_FROM_DARKNESS

    def _obey(self, intent: Intent) -> None:
        """Carry out what a person did at the knob or the pad."""
        self._last_input_at = now = self._when.now
        self._live.homing.notice_input(now)
        if now < self._code_until:  # the QR code would hide any change
            if intent in (Act.CLICK, Act.LONG_PRESS):
                self._show_code(commands.ShowCode(None))
            return
        if self.settings.picture.is_lit:
            was_black = self._lighting.is_black
            self._lighting.wake(self.settings, now)
            if was_black and not self._lighting.is_black:  # input in the dark only wakes it
                self._intents.ignore_the_rest()
                return
        match self._knob.effect_of(intent, self.settings, now):
            case Speed() as speed:
                self._live.turn_to(speed, now)
            case Act.TOUCH:
                self._stamp(commands.Stamp())
            case Act.VERY_LONG_PRESS:  # the long press before it turned the wall off
                self._change({"on": True})
                self._pairing_requests += 1
            case dict(values):
                self._change(values)
        self._show_any_hint()

    def _show_any_hint(self) -> None:
        hint = self._knob.hint(self.settings, self.world, self._when.now)
        for picture in self._lighting.pictures:
            picture.hint(hint, until=self._knob.idle_from if hint else self._when.now)

    def _show_any_hold(self) -> None:
        """Show a progress bar while someone holds the knob down to get the phone page's QR code."""
        has_a_use = self.settings.remotes.web and self.settings.controls.knob_modes
        for picture in self._lighting.pictures if has_a_use else ():
            picture.show_hold(self._when.now, until=self._intents.very_long_press_at)

    def _show_code(self, code: commands.ShowCode) -> None:
        self._code_until = self._when.now + code.seconds
        for picture in self._lighting.pictures:
            picture.show_code(code.cells, self._when.now, code.seconds)

    def _act(self, action: Action) -> None:
        self._last_input_at = self._when.now
        if not isinstance(action, Change | commands.Resize):
            self._lighting.wake(self.settings, self._when.now)
        if isinstance(action, commands.Reseed | commands.Load | commands.Restore | commands.Return):
            self._end_any_show()
        match action:
            case Change(values):
                self._change(values)
            case commands.Stamp():
                self._stamp(action)
            case commands.Step():
                self._live.choose({"paused": True})
                self._changes += 1
                self._tick()
            case commands.Reseed(in_bloom):
                self._boards.reseed(Cause.RESEED, self._when, in_bloom)
            case commands.Load(bare):
                self._boards.begin(bare.coloured(self._colouring), Cause.LOAD, self._when)
            case commands.Restore(board_id):
                self._boards.restore(board_id, self._when)
            case commands.Undo() if self._timeline.showing:
                self._end_any_show()
            case commands.Undo():
                self._boards.undo(self._when)
            case commands.Show(name, bare):
                self._live.begin_show()
                self._boards.show(name, bare.coloured(self._colouring), self._when)
            case commands.ShowCode():
                self._show_code(action)
            case commands.Resize(shape):
                self._boards.resize(shape, self._when)

    def _change(self, values: Mapping[str, Any]) -> None:
        laws = Laws(values.get("rule", self.world.rule), values.get("edges", self.world.edges))
        if not laws.mean_the_same_as(self.world.laws):
            self._boards.begin(World(self.world.board, *laws), Cause.RULE, self._when)
        if values.get("on") and self._lighting.is_black:
            self._lighting.wake(self.settings, self._when.now)
        if any(key.startswith("night") for key in values):
            self._lighting.let_sleep()  # so that the new night setting can be seen at once
        self._live.choose({key: value for key, value in values.items() if key not in Laws._fields})

    def _stamp(self, stamp: commands.Stamp) -> None:
        cells, place = stamp.cells, stamp.place
        if cells is None:
            cells = self._stamps.upcoming(self.settings.patterns.stamp, self.world.shape)
            self._stamps.draw(self._touching)
        if place is None:  # ripple, to show the person where the stamp landed
            place = self._cursor.rest_for(cells, self.world, self._when.now)
            self._cursor.hop(self.world.shape, self._when.now)
            for picture in self._lighting.pictures:
                picture.ripple(place, self._when.now)
        placed = self.world.touched_at if stamp.cells is None else self.world.placed
        self._boards.stamp(placed(cells, place), self._when)

    def _end_any_show(self) -> None:
        if self._timeline.showing:
            self._live.end_show()
            self._boards.end_show(self._when)
