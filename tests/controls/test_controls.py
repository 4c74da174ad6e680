import itertools

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory
from hypothesis import given
from hypothesis import strategies as st

from pi_life.controls import speed
from pi_life.controls.free_pins import HEADER_PIN_OF_GPIO, USUAL, control_pins
from pi_life.controls.gpio import Controls
from pi_life.controls.intents import Push, Touch, Turn
from pi_life.controls.knob import DIMMEST_PERCENT
from pi_life.displays.hub75.pins import MAPPINGS, panel_pins
from pi_life.errors import InputError
from pi_life.settings.model import PanelSettings
from pi_life.wall.commands import Change
from support import Rig, cropped, settings_with

pytestmark = pytest.mark.usefixtures("no_background_work")

CLOCKWISE = [(16, "low"), (26, "low"), (16, "high"), (26, "high")]
ANTICLOCKWISE = [(26, "low"), (16, "low"), (26, "high"), (16, "high")]


def wiring(**values):
    settings = settings_with(**values)
    return control_pins(settings.controls, settings.panel)


def gestures(edges, **settings):
    factory, heard = MockFactory(), []
    controls = Controls(factory, USUAL, settings_with(**settings).controls, heard.append)
    for pin, level in edges:
        getattr(factory.pin(pin), f"drive_{level}")()
    controls.close()
    return heard


@given(st.lists(st.tuples(st.sampled_from([1, -1]), st.integers(0, 3))))
def test_every_detent_counts_once_however_the_contacts_chatter(detents):
    edges = []
    for direction, chatter in detents:
        for pin, level in CLOCKWISE if direction > 0 else ANTICLOCKWISE:
            back = "low" if level == "high" else "high"
            edges += [(pin, level), (pin, back)] * chatter + [(pin, level)]
    assert gestures(edges) == [Turn(direction) for direction, _ in detents]


def test_half_steps_reversed_wiring_and_a_turn_taken_back():
    assert gestures(CLOCKWISE, half_step=True) == [Turn(1), Turn(1)]
    assert gestures(CLOCKWISE, quarter_step=True) == [Turn(1)] * 4
    assert gestures(CLOCKWISE, reverse_knob=True) == [Turn(-1)]
    assert gestures([(16, "low"), (26, "low"), (26, "high"), (16, "high")]) == []


def test_the_switch_and_either_kind_of_pad():
    assert gestures([(21, "low"), (21, "high")]) == [Push(True), Push(False)]
    assert gestures([(19, "high"), (19, "low")]) == [Touch(True), Touch(False)]
    assert gestures([(19, "low")], touch_active_high=False) == [Touch(True)]


@pytest.mark.parametrize(
    ("panel", "free"),
    [
        ({"led_rows": 64}, {2, 3, 5, 6, 12, 13, 14, 16, 19, 20, 21, 26}),
        ({"led_parallel": 2}, {2, 3, 14, 15, 16, 21, 26}),
        ({"led_parallel": 3, "led_rows": 64}, set()),
        ({"led_gpio_mapping": "adafruit-hat"}, {2, 3, 7, 8, 9, 10, 11, 14, 15, 19, 24, 25}),
        ({"led_gpio_mapping": "classic", "led_parallel": 3}, {16}),
    ],
)
def test_the_pins_that_a_panel_leaves_free(panel, free):
    assert set(range(2, 28)) - set(panel_pins(PanelSettings(**panel))) == free


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_the_usual_pins_never_clash(mapping):
    for parallel in range(1, min(2, len(MAPPINGS[mapping].chains)) + 1):
        panel = {"led_gpio_mapping": mapping, "led_parallel": parallel}
        assert len(set(wiring(**panel)) - set(panel_pins(PanelSettings(**panel)))) == 4


@pytest.mark.parametrize(
    ("mapping", "pins"),
    [  # OE CLK LAT, A to E, R1 G1 B1 R2 G2 B2, as the driver's hardware-mapping.c has them
        ("regular", "18 17 4  22 23 24 25 15  11 27 7 8 9 10"),
        ("adafruit-hat", "4 17 21  22 26 27 20 24  5 13 6 12 16 23"),
        ("adafruit-hat-pwm", "18 17 21  22 26 27 20 24  5 13 6 12 16 23"),
    ],
)
def test_each_signal_is_on_the_drivers_pin(mapping, pins):
    found = panel_pins(PanelSettings(led_gpio_mapping=mapping, led_rows=64))
    signals = " ".join(found[int(pin)] for pin in pins.split())
    assert signals == "OE CLK LAT A B C D E R1 G1 B1 R2 G2 B2"


def test_the_usual_wiring():
    assert [HEADER_PIN_OF_GPIO[pin] for pin in wiring()] == [36, 37, 40, 35]
    assert wiring(led_parallel=3) is None


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({"pin_a": 18}, r"pin_a: GPIO 18 is the panel's \(OE.*Free pins: 2, 3, 5, 6, 12"),
        ({"pin_touch": 16}, "pin_touch: GPIO 16 is pin_a as well"),
        ({"pin_touch": 3}, "always pulled up"),
    ],
)
def test_a_clash_is_refused(pins, message):
    with pytest.raises(InputError, match=message):
        wiring(**pins)


def test_the_ladder():
    ratios = [slower / faster for slower, faster in itertools.pairwise(speed.TICKS)]
    assert (speed.TICKS[0], speed.TICKS[-1]) == (60, 1 / 60)
    assert 2.4 in speed.TICKS
    assert all(1.24 < ratio < 1.27 for ratio in ratios)


def test_one_detent_past_the_slowest_pauses_and_one_back_resumes():
    rig = Rig().send(*[Turn(-1)] * 14)
    assert (rig["tick"], rig["paused"]) == (60, False)
    assert rig.send(Turn(-1)).wait(200).board.generation == 0
    assert rig.send(Turn(1))["tick"] == 60
    assert rig.board.generation == 1


def test_a_new_speed_acts_in_the_middle_of_a_long_tick():
    rig = Rig(tick=60).wait(30)
    assert rig.send(*[Turn(1)] * 4).board.generation == 1
    assert rig.send(*[Turn(1)] * 99)["tick"] == 1 / 60


def test_a_touch_stamps_gliders_in_every_heading_blocks_and_blinkers():
    stamps = {
        str(cropped(Rig(density=0, gardener=False, seed=seed).tap().board.cells).tolist())
        for seed in range(150)
    }
    assert sorted(stamp.count("True") for stamp in stamps) == [3] * 2 + [4] + [5] * 8


def test_holding_keeps_stamping_but_a_stuck_pad_gives_up():
    rig = Rig(paused=True).send(Touch(True))
    assert rig.wait(2.2).wall.snapshot().changes == 5
    assert rig.wait(100).wall.snapshot().changes == rig.wait(100).wall.snapshot().changes
    assert Rig(paused=True).tap().wait(5).wall.snapshot().changes == 1


def test_clicks_step_through_the_modes():
    rig = Rig(density=0, paused=True)
    assert rig.click().send(Turn(-2))["brightness"] == 90
    assert rig.send(Turn(-99)).wait(1)["brightness"] == DIMMEST_PERCENT
    assert rig.click().send(Turn(1)).wait(1)["palette"] == "mist"
    rig.click().send(Turn(3))
    assert rig["stamp"] == "blinker"
    rig.send(Change({"stamp": "block"}))
    rig.click().send(Turn(-10)).click().send(Turn(5)).tap()
    assert np.argwhere(rig.board.cells).tolist() == [[20, 21], [20, 22], [21, 21], [21, 22]]
    assert not rig.click().send(Turn(1))["paused"]


@pytest.mark.parametrize("brightness", [1, 100])
def test_each_mode_has_an_icon_of_its_own_at_any_brightness(brightness):
    rig = Rig(size="32x16", brightness=brightness, gardener=False)
    icons = [rig.click().frame[:9, :11].max(axis=2) >= 80 for _ in range(6)]
    assert len({icon.tobytes() for icon in icons}) == 6
    assert all(icon.sum() >= 12 for icon in icons)


@pytest.mark.parametrize("clicks", range(1, 7))
def test_after_ten_seconds_the_hint_fades_and_the_knob_is_back_on_speed(clicks):
    rig = Rig(density=0, gardener=False)
    assert np.array_equal(rig.click(clicks).frame, rig.wait(9.5).frame)
    assert not rig.wait(1.5).frame.any()
    assert rig.send(Turn(1))["tick"] < 2.4


def test_fewer_modes_down_to_none(config):
    config('knob_modes = ["Palette"]')
    assert Rig().send(Turn(1)).wait(1).click().send(Turn(1))["palette"] == "fate"
    rig = Rig(knob_modes=["none"], paused=True)
    settings, frame = rig.settings, rig.frame
    rig.send(Turn(5)).click().send(Push(True)).wait(2).send(Push(False))
    assert rig.settings == settings
    assert np.array_equal(rig.frame, frame)
    assert rig.tap().wall.snapshot().changes == 1


def test_a_long_press_turns_the_wall_off_and_a_click_turns_it_on():
    rig = Rig().send(Push(True)).wait(1.1).send(Push(False)).wait(1)
    assert not rig.frame.any()
    assert not rig.send(Turn(3)).tap().frame.any()
    assert (rig.wall.snapshot().changes, rig["tick"]) == (0, 2.4)
    assert rig.click().wait(1).frame.any()
    assert rig.send(Turn(1))["tick"] < 2.4  # that click did nothing else


@pytest.mark.parametrize("first_after", [0.05, 0.25, 0.9])
def test_turning_with_the_switch_held_is_just_turning(first_after):
    rig = Rig().send(Push(True)).wait(first_after)
    for _ in range(6):
        rig.send(Turn(1)).wait(0.25)
    rig.send(Push(False)).wait(0.2).send(Turn(-2))
    assert (rig["on"], rig["tick"]) == (True, Rig().send(Turn(4))["tick"])


@pytest.mark.parametrize("clicks_before", range(6))
@pytest.mark.parametrize("slip_at", range(3))
def test_a_click_that_slips_one_detent_only_changes_the_mode(clicks_before, slip_at):
    def after(gestures):
        rig = Rig(tick=3, gardener=False).click(clicks_before)
        for gesture in gestures:
            rig.send(gesture).wait(0.12)
        rig.wait(1.6 - rig.now).send(Turn(-2)).tap()
        return rig.settings, rig.board.fresh.tobytes()

    slipping = [Push(True), Push(False)]
    slipping.insert(slip_at, Turn(-1))
    assert after(slipping) == after([Push(True), Push(False)])


def test_a_touch_ripples_and_more_touches_spread_out():
    rig = Rig(density=0, paused=True, stamp="block").tap().wait(0.3)
    assert rig.frame[16, 38].any()
    assert not rig.wait(1).frame[16, 38].any()
    for _ in range(11):
        rig.tap().wait(0.3)
    assert rig.board.population == 48
    assert np.array_equal(rig.wall.world.next_cells(), rig.board.cells)  # none disturbs another
