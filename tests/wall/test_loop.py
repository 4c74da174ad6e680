import numpy as np

from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Acknowledge, Change, Stamp
from support import NOON, Rig


def test_a_command_is_acknowledged_once_the_listeners_have_seen_its_effect():
    rig, seen, acknowledged = Rig(gardener=False), [], []

    def listener(wall, now):
        seen.append(wall.setting("brightness"))
        return now + 1

    rig.loop.listeners.append(listener)
    rig.queue.put(Change({"brightness": 7}))
    rig.send(Acknowledge(lambda: acknowledged.append(seen[-1])))
    assert acknowledged == [7]


def test_a_flood_of_commands_is_taken_in_batches():
    rig, changes = Rig(paused=True, gardener=False), set()

    def listener(wall, now):
        changes.add(wall.changes)
        return now + 1

    rig.loop.listeners.append(listener)
    for _ in range(200):
        rig.queue.put(Stamp())
    rig.wait(1)
    assert max(changes) == 200
    assert 2 <= len(changes) <= 10


def test_the_census_is_taken_between_ticks():
    rig = Rig(density=0, gardener=False).send(Stamp((5, 5), CLASSICS["block"].cells))
    assert list(rig.wait(1).wall.snapshot().guide) == ["xs4_33"]


def test_colours_that_drift_come_to_what_a_fresh_start_at_that_hour_shows():
    rig = Rig(palette="aurora", paused=True, gardener=False)
    noon = rig.frame
    later = Rig(NOON + 3 * 3600, palette="aurora", paused=True, gardener=False).frame
    assert np.array_equal(rig.age(3 * 3600).wait(5).frame, later)
    assert not np.array_equal(noon, later)
