"""Whatever people and clocks do, in any order, the wall keeps its promises."""

import os
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from pi_life import evolve
from pi_life.controls.intents import Push, Touch, Turn
from pi_life.engine.rule import NAMED_RULES, parse_rule
from pi_life.errors import InputError
from pi_life.patterns.classics import CLASSICS
from pi_life.settings.check import live_change
from pi_life.wall import history
from pi_life.wall.commands import Change, Reseed, Resize, Restore, Return, Show, Stamp, Step, Undo
from pi_life.wall.wall import Wall
from support import DAY, Rig, seen_layers

SIZE = 'size = "24x16"\n'
YEAR = 365 * 86_400
SLICES_A_TICK = 10
GLIDER = CLASSICS["glider"].bare_world((16, 24), "wrap")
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
        self.config = Path(self.folder.name, "config.toml")
        self.config.write_text(SIZE)
        self.start = lambda **flags: Rig(remember=True, **flags)
        self.hung_a_day, self.backups = set(), []
        self.rig = self.start()
        self.rig.age(age)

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
        assert all(self.rig[key] == value for key, value in request.items() if key != "rule")
        assert parse_rule(self.rig["rule"]) == parse_rule(request.get("rule", self.rig["rule"]))

    @rule(row=st.integers(0, 15), column=st.integers(0, 23))
    def stamp(self, row, column):
        before = self.rig.board.cells
        self.rig.wall.apply(Stamp((row, column)), self.rig.now)
        assert (self.rig.board.cells >= before).all()

    @rule(times=st.integers(1, 9))
    def reseed(self, times):
        self.rig.send(*[Reseed()] * times)

    @rule()
    def hang_for_a_day(self):
        if len(self.hung_a_day) < 3:
            self.rig.send(Push(False), Touch(False), Return())
            self.hung_a_day.add(self.rig.wall.snapshot().history.hanging.id)
            self.rig.age(DAY)

    @rule(shape=st.sampled_from([(9, 9), (20, 30)]))
    def resize_and_go_back(self, shape):
        self.rig.send(Resize(shape)).wait(3).send(Resize((16, 24)))

    @rule(command=st.sampled_from([Undo(), Step(), Return(), Show("glider", GLIDER)]))
    def use_the_page(self, command):
        self.rig.send(command)

    @rule(number=st.integers(0, 7))
    def bring_back_a_board(self, number):
        for board in self.rig.wall.snapshot().history.earlier[number:][:1]:
            self.rig.wall.apply(Restore(board.id), self.rig.now)
            cells = board.world.unpacked().resized((16, 24)).board.cells
            assert np.array_equal(self.rig.board.cells, cells)

    @rule(flags=st.sampled_from([{"pattern": "acorn"}, {"seeding": "uniform"}, {"size": "9x9"}]))
    def look_at_another_board(self, flags):
        if "seeding" in flags and "pattern" in self.config.read_text():
            return  # which is refused
        self.restart(lambda: self.start(gardener=False, **flags).send(Reseed()).wait(3).stop())

    @rule(flags=st.sampled_from([{"rule": "maze"}, {"edges": "dead"}, {"palette": "fate"}]))
    def go_on_with_flags(self, flags):
        self.rig.stop()
        self.start(**flags).wait(3).stop()
        self.rig = self.start()

    @rule(line=st.sampled_from(["", 'rule = "seeds"', 'edges = "wrap"', 'pattern = "block"']))
    def edit_the_config(self, line):
        self.rig.stop()
        self.config.write_text(SIZE + line)
        self.rig = self.start()

    @rule(command=st.sampled_from([Reseed(), Change({"brightness": 3, "rule": "maze"})]))
    def run_a_second_wall(self, command):
        def files():
            return {path: path.read_bytes() for path in Path(self.folder.name).glob("*.db")}

        before = files()
        self.start(beside=True).send(command).wait(3).stop()
        assert files() == before

    @rule()
    def back_up(self):
        self.restart(lambda: self.cli(["backup", f"{self.folder.name}-{len(self.backups)}"]))
        self.backups.append((self.facts(), set(self.hung_a_day)))

    @precondition(lambda self: self.backups)
    @rule(number=st.integers(0, 9), is_undone=st.booleans())
    def restore(self, number, is_undone):
        self.restart(lambda: None)
        number, wanted = number % len(self.backups), (self.facts(), self.hung_a_day)
        self.rig.stop()
        said = self.cli(["restore", f"{self.folder.name}-{number}"])
        if is_undone:
            self.cli(["restore", re.search(r"restore (\S+)", said)[1]])
        else:
            wanted = self.backups[number]
        self.rig, self.hung_a_day = self.start(), set(wanted[1])
        assert self.facts() == wanted[0]

    def facts(self):
        rig, wall = self.rig, self.rig.wall.snapshot()
        counts = {apgcode: entry.count for apgcode, entry in wall.guide.items()}
        ids = [wall.history.hanging.id, *(board.id for board in wall.history.earlier)]
        return rig.settings, rig.board.generation, seen_layers(rig.board), ids, counts, wall.diary

    @rule()
    def cut_the_power(self):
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
            assert (wall.world.board.cells != expected).sum() <= 48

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
        assert seen_layers(self.rig.board) == seen_layers(before.board)

    @invariant()
    def a_board_that_hung_for_a_day_is_in_the_list(self):
        boards = self.rig.wall.snapshot().history
        ids = [boards.hanging.id, *(board.id for board in boards.earlier)]
        assert self.hung_a_day <= set(ids)
        assert len(set(ids)) == len(ids) <= history.MOST_BOARDS

    @invariant()
    def the_picture_is_whole(self):
        rig = self.rig
        assert (rig.frame.shape, rig.frame.dtype) == ((16, 24, 3), np.uint8)

    def teardown(self):
        if hasattr(self, "rig"):
            self.rig.stop()
            self.folder.cleanup()


@pytest.fixture
def slow_machine(monkeypatch):
    """It has time for only so much planning in a tick, as a Pi has."""
    slices, all_the_work = Counter(), Wall.background_work

    def background_work(wall):
        slices[wall, wall.ticks] += 1
        if slices[wall, wall.ticks] <= SLICES_A_TICK:
            return all_the_work(wall)
        return [worker for worker in all_the_work(wall) if worker is not wall.gardener]

    monkeypatch.setattr(Wall, "background_work", background_work)


def test_years(monkeypatch, slow_machine, cli):
    monkeypatch.setattr(Years, "cli", staticmethod(cli), raising=False)
    monkeypatch.setattr(history, "MOST_BOARDS", 8)  # so that it is reached
    monkeypatch.setattr(history, "LATEST_KEPT", 2)
    # Shrinking a failure would take many minutes.
    unshrunk = settings(max_examples=30, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Years, settings=unshrunk)
