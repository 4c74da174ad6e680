import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_life.controls.intents import Push, Touch, Turn
from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Change, Return, Show
from support import Rig

pytestmark = pytest.mark.usefixtures("no_background_work")


def spun(rig, detents):
    for _ in range(abs(detents)):
        rig.send(Turn(1 if detents > 0 else -1)).wait(0.05)
    return rig


def speed(rig):
    return rig["tick"], rig["paused"]


def small(**flags):
    return Rig(size="16x12", gardener=False, **flags)


@pytest.mark.parametrize("detents", [-15, -10, 22])
def test_a_wild_speed_eases_back_to_where_it_last_rested(detents):
    rig = spun(small(home_after=20), -2).wait(5)
    calm, wild = speed(rig), speed(spun(rig, detents + 2))
    assert speed(rig.wait(15).tap().wait(19)) == wild
    ticks = [rig.wait(0.5)["tick"] for _ in range(12)]
    assert speed(rig) == calm
    assert max(max(a / b, b / a) for a, b in itertools.pairwise([wild[0], *ticks])) < 2.5


def test_a_restart_brings_it_home_too_unless_that_is_turned_off():
    spun(Rig(remember=True), -15).stop()
    assert speed(spun(Rig(remember=True), 1).stop()) == (1.91, False)
    spun(Rig(remember=True, home_after=0), -16).wait(4000).stop()
    assert speed(Rig(remember=True)) == (60, True)


@pytest.mark.parametrize("owners", [{"tick": 60.0}, {"paused": True}])
def test_what_the_owner_sets_stays(owners):
    rig = spun(small(home_after=5), 22).send(Change(owners)).wait(30)
    assert speed(rig) == (owners.get("tick", 2.4), owners.get("paused", False))
    assert spun(rig, 30).wait(30)["tick"] == owners.get("tick", 2.4)


def test_a_show_does_not_make_it_forget_the_way_home():
    rig = spun(small(home_after=5), -15)
    rig.send(Show("glider", CLASSICS["glider"].bare_world((12, 16), "wrap")), Change({"tick": 9.0}))
    assert speed(rig.send(Return()).wait(30)) == (2.4, False)


fiddling = st.lists(
    st.tuples(
        st.one_of(
            st.builds(Turn, st.sampled_from([-30, -4, -1, 1, 4, 30])),
            st.builds(Push),
            st.builds(Touch),
            st.just("click"),
        ),
        st.sampled_from([0, 0.05, 0.2, 1.2, 11]),
    ),
    max_size=30,
)


@settings(max_examples=120)
@given(fiddling)
def test_after_any_fiddling_it_is_calm_and_visible_or_one_click_from_that(gestures):
    rig = Rig(size="16x12", gardener=False, home_after=3, pattern="blinker")
    pressed_at, longest_press = None, 0
    for gesture, seconds in [*gestures, (Push(False), 0), (Touch(False), 0)]:
        if gesture in (Push(False), "click") and pressed_at is not None:
            pressed_at, longest_press = None, max(longest_press, rig.now - pressed_at)
        elif gesture == Push(True) and pressed_at is None:
            pressed_at = rig.now
        (rig.click() if gesture == "click" else rig.send(gesture)).wait(seconds)
    if not rig.wait(12)["on"]:
        assert longest_press >= 1
        rig.click().wait(1)
    generation = rig.board.generation
    assert 0.5 <= rig["tick"] <= 10
    assert rig.wait(10.1).board.generation > generation
    assert rig.frame.max() >= 30 or not rig.board.population
