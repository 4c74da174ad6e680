"""Whatever people and clocks do, in any order, the wall keeps its promises."""

import os
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from pi_life import evolve
from pi_life.commands import (
    Change,
    Push,
    Reseed,
    Restore,
    Return,
    Show,
    Stamp,
    Step,
    Touch,
    Turn,
    Undo,
)
from pi_life.engine.rule import NAMED_RULES
from pi_life.errors import InputError
from pi_life.life.history import LATEST_KEPT
from pi_life.patterns.classics import CLASSICS
from pi_life.settings.check import live_change
from support import Rig

YEAR = 365 * 86_400
GLIDER = CLASSICS["glider"].layout((16, 24), "wrap")
requests = st.fixed_dictionaries(
    {},
    optional={
        "tick": st.sampled_from([0, 0.05, 2.4, 600]),
        "paused": st.booleans(),
        "on": st.booleans(),
        "brightness": st.integers(0, 101),
        "palette": st.sampled_from(["mist", "fate", "ember", "lineage"]),
        "stamp": st.sampled_from(["random", "pulsar", "gosper-glider-gun"]),
        "rule": st.sampled_from(list(NAMED_RULES)),
        "edges": st.sampled_from(["wrap", "dead"]),
        "night": st.sampled_from(["off", "clock", "sun", "always"]),
        "latitude": st.floats(-90, 90),
        "longitude": st.floats(-180, 180),
    },
)


class Years(RuleBasedStateMachine):
    @initialize(age=st.sampled_from([0, YEAR]))
    def hang(self, age):
        self.folder = tempfile.TemporaryDirectory(dir=".")
        os.environ["STATE_DIRECTORY"] = self.folder.name
        os.environ["CONFIGURATION_DIRECTORY"] = self.folder.name
        Path(self.folder.name, "config.toml").write_text('size = "24x16"')
        self.start = lambda **flags: Rig(remember=True, **flags)
        self.replaced = []
        self.rig = self.start()
        self.rig.clock.seconds += age

    @rule(gesture=st.builds(Turn, st.integers(-3, 3)) | st.builds(Push) | st.builds(Touch))
    def use_the_controls(self, gesture):
        self.rig.send(gesture)

    @rule(request=requests)
    def use_a_remote(self, request):
        try:
            values = live_change(request, self.rig.settings, self.rig.wall.snapshot().stamps)
        except InputError:
            return
        self.rig.wall.apply(Change(values), self.rig.now)
        assert all(self.rig[key] == value for key, value in request.items())

    @rule(row=st.integers(0, 15), column=st.integers(0, 23))
    def stamp(self, row, column):
        before = self.rig.board.cells
        self.rig.wall.apply(Stamp((row, column)), self.rig.now)
        assert (self.rig.board.cells >= before).all()

    @rule()
    def reseed(self):
        board = self.rig.wall.snapshot().own_world.board
        self.rig.wall.apply(Reseed(), self.rig.now)
        self.replaced.append((board, self.peoples_boards()))

    def peoples_boards(self):
        boards = self.rig.wall.snapshot().history.boards
        return {board.id for board in boards if board.cause not in ("gardener", "other run")}

    @rule(command=st.sampled_from([Undo(), Step(), Return(), Show("glider", GLIDER)]))
    def use_the_page(self, command):
        self.rig.send(command)

    @rule(data=st.data())
    def bring_back_a_replaced_board(self, data):
        recent = [
            board
            for board, kept_then in self.replaced
            if len(self.peoples_boards() - kept_then) < LATEST_KEPT
        ]
        if recent:
            board = data.draw(st.sampled_from(recent))
            earlier = next(
                earlier
                for earlier in self.rig.wall.snapshot().history.boards
                if np.array_equal(earlier.world.board.cells, board.cells)
                and earlier.world.board.generation == board.generation
            )
            self.rig.wall.apply(Restore(earlier), self.rig.now)
            assert np.array_equal(self.rig.board.cells, board.cells)

    @rule(flags=st.sampled_from([{"rule": "maze"}, {"pattern": "acorn"}, {"size": "9x9"}]))
    def try_something_with_flags(self, flags):
        self.restart(lambda: self.start(**flags).send(Reseed(), Change({"tick": 1})).wait(3).stop())

    @rule()
    def cut_the_power(self):
        self.rig.send(Push(False), Touch(False)).wait(2)
        self.rig = self.start()

    @rule(seconds=st.floats(0, 6))
    def wait(self, seconds):
        self.rig.wait(seconds)

    @rule(seconds=st.floats(-YEAR, YEAR))
    def jump_the_clock(self, seconds):
        self.rig.clock.date_at_start += seconds

    @rule()
    def tick_by_the_rules(self):
        wall = self.rig.send(Push(False), Touch(False), Change({"paused": False})).wall
        expected = evolve(wall.world.board.cells, rule=self.rig["rule"], edges=self.rig["edges"])
        self.rig.clock.seconds = wall.next_wake()
        wall.advance(self.rig.now, self.rig.clock.date())
        if wall.world.board.generation:  # else it has reseeded
            assert (wall.world.board.cells >= expected).all()
            assert (wall.world.board.cells != expected).sum() <= 9

    @rule()
    def stop_and_start(self):
        self.restart(lambda: None)

    def restart(self, meanwhile):
        self.rig.send(Push(False), Touch(False), Return())
        before = self.rig.send(Change({key: self.rig[key] for key in ("tick", "paused")})).stop()
        meanwhile()
        self.rig = self.start()
        assert self.rig.settings == before.settings
        assert self.rig.board.generation == before.board.generation
        for layer in ("cells", "ages", "shades", "hues"):
            assert np.array_equal(getattr(self.rig.board, layer), getattr(before.board, layer))

    @invariant()
    def the_picture_is_whole(self):
        rig = self.rig
        assert (rig.frame.shape, rig.frame.dtype) == ((16, 24, 3), np.uint8)

    def teardown(self):
        if hasattr(self, "rig"):
            self.rig.stop()
            self.folder.cleanup()


TestYears = Years.TestCase
TestYears.settings = settings(max_examples=40, stateful_step_count=40)
