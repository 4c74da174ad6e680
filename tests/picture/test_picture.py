import time
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life import evolve
from pi_life.cli.record import generations
from pi_life.controls.intents import Push, Touch, Turn
from pi_life.displays.curve import duty
from pi_life.grid import drawn
from pi_life.picture.night import darkness_at
from pi_life.settings.palettes import BUILT_IN
from pi_life.wall.commands import Change, Reseed, Stamp
from support import NOON, settings_with
from support import Rig as AnyRig

Rig = partial(AnyRig, palette="mist")  # whose few greys can be told apart
HOUR = 3600
MIDNIGHT = NOON + 12 * HOUR
BLOCK = drawn("OO OO")


@pytest.fixture(autouse=True)
def zone():
    with pytest.MonkeyPatch.context() as patch:
        yield lambda name: (patch.setenv("TZ", name), time.tzset())
    time.tzset()


def colours(pixels):
    return {bytes(pixel).hex() for pixel in pixels.reshape(-1, 3)}


def test_mist_cells_keep_one_of_three_greys_on_the_background():
    rig = Rig(background="#001020")
    cells, frame = rig.board.cells, rig.frame
    assert colours(frame[cells]) == {"8c8c8c", "a0a0a0", "b4b4b4"}
    assert colours(frame[~cells]) == {"001020"}
    survivors = cells & rig.wait(4).board.cells
    assert np.array_equal(rig.frame[survivors], frame[survivors])


def test_fate_shows_what_happens_next():
    rig = Rig(palette="fate", edges="dead")
    cells, lives = rig.board.cells, evolve(rig.board.cells, edges="dead")
    crowd = np.lib.stride_tricks.sliding_window_view(np.pad(cells, 1), (3, 3)).sum(axis=(2, 3)) - 1
    for where, colour in [
        (~cells & lives, "006652"),
        (cells & lives, "258800"),
        (cells & (crowd < 2), "9f8500"),
        (cells & (crowd > 3), "9f6300"),
        (~cells & ~lives, "000000"),
    ]:
        assert colours(rig.frame[where]) == {colour}


def test_ember_calms_with_age_and_leaves_a_trail():
    rig = Rig(palette="ember", density=0, gardener=False, tick=0.1)
    rig.send(Stamp((5, 5), BLOCK), Stamp((20, 20), drawn("O")))
    block, lone = zip(*[rig.wait(0.1).frame[[5, 20], [5, 20], 0] for _ in range(130)], strict=True)
    assert list(block) == sorted(block, reverse=True)
    assert block[0] > 1.8 * block[-1] > 0
    assert lone[0] > lone[4] > lone[10] == 0


def test_a_newborn_blends_its_parents_hues():
    rig = Rig(pattern="blinker", size="9x9", paused=True)
    rig.board.hues[4, 3:6] = 236, 0, 20  # round the end of the wheel
    hues = rig.send(Change({"paused": False})).wait(3).board.hues[[3, 5], 4].astype(np.int8)
    assert (abs(hues) < 20).all()


def test_a_stamp_brings_a_hue_that_the_board_lacks():
    rig = Rig(density=0, paused=True)
    for n in range(4):
        rig.send(Stamp((5, 5 + 8 * n), BLOCK))
    hues = np.sort(rig.board.hues[5, 5:30:8]).astype(int)
    assert np.diff([*hues, hues[0] + 256]).min() >= 32


def test_lineage_does_not_decay_to_one_colour(no_background_work):
    wall = Rig().wall
    for tick, _ in enumerate(generations(wall, 6000, 0)):
        if tick % 100 == 0:
            assert (
                abs(np.exp(2j * np.pi / 256 * wall.world.board.hues[wall.world.board.cells]).mean())
                < 0.93
            )


def test_an_owners_palette(config):
    config('palette = "Sea"\n[palettes.sea]\ncolours = ["#00ffff", "navy"]')
    assert colours(AnyRig().frame) == {"000000", "00ffff", "000080"}


def test_a_generation_fades_in_and_then_the_picture_rests():
    rig = Rig(density=0, gardener=False).send(Stamp((9, 9), drawn("OOO"))).wait(2.39)
    levels = [rig.wait(0.1).frame[8, 9, 2] for _ in range(12)]
    assert len(set(levels)) > 6
    assert levels[4:] == sorted(levels[4:])
    assert rig.frames == rig.wait(1.15).frames


def test_at_speed_each_generation_is_one_crisp_frame():
    rig = Rig(tick=1 / 60).wait(1.001)
    assert (rig.board.generation, rig.frames) == (60, 61)
    assert len(colours(rig.frame)) == 4


def test_after_a_stall_there_is_one_step():
    rig = Rig()
    rig.clock.seconds = 1000
    assert rig.wait(1).board.generation == 1


def test_a_stamp_glows_at_once_even_in_a_fade_and_the_next_tick_absorbs_it():
    rig = Rig(density=0, gardener=False).wait(2.5).send(Stamp((9, 9), BLOCK))
    assert rig.frame[9, 9].min() > 200
    assert 0 < rig.frame[10, 9].max() < 60
    assert np.array_equal(rig.wait(4).frame.any(axis=2), rig.board.cells)
    assert rig.frame.max() <= 0xB4


@pytest.mark.parametrize(
    "command", [Change({"palette": "ember"}), Change({"on": False}), Reseed()], ids=str
)
def test_nothing_cuts(command):
    rig = Rig(paused=True)
    frames = [rig.frame, rig.send(command).frame, *(rig.wait(1 / 30).frame for _ in range(100))]
    assert abs(np.diff(np.array(frames, int), axis=0)).max() < 45
    assert abs(frames[-1].astype(int) - frames[0]).max() > 100


@pytest.mark.parametrize("palette", BUILT_IN)
@pytest.mark.parametrize(("led_brightness", "bits"), [(100, 11), (10, 11), (50, 7)])
@pytest.mark.parametrize("night", ["off", "always"])
def test_every_live_cell_stays_lit_on_the_panel(standin, palette, led_brightness, bits, night):
    panel = {"display": "matrix", "led_brightness": led_brightness, "led_pwm_bits": bits}
    rig = Rig(palette=palette, night=night, tick=0.01, gardener=False, **panel).wait(0.5)
    for brightness in (1, 2, 5, 10, 30, 100):
        rig.send(Change({"brightness": brightness, "paused": True})).wait(0.7)
        assert duty(rig.frame[rig.board.cells].max(axis=1).min().item(), led_brightness, bits)
    rig.stop()


@pytest.mark.parametrize("palette", BUILT_IN)
@pytest.mark.parametrize("night", ["off", "always"])
@pytest.mark.parametrize("background", ["black", "white", "#101828"])
def test_on_a_screen_live_cells_stand_20_levels_from_dead_ones(palette, night, background):
    rig = Rig(palette=palette, night=night, background=background, tick=0.01, gardener=False)
    cells = rig.wait(0.6).send(Change({"paused": True})).board.cells
    for brightness in (1, 10, 30, 100):
        levels = rig.send(Change({"brightness": brightness})).wait(0.7).frame.astype(int)
        if background == "white":
            assert np.median(levels[~cells].mean(axis=1)) - levels[cells].mean(axis=1).max() >= 20
        else:
            assert levels[cells].max(axis=1).min() - levels[~cells].max() >= 20


@pytest.mark.parametrize("background", ["black", "white"])
def test_a_first_board_fades_in(background):
    rig = Rig(fades_in=True, background=background, paused=True)
    assert len(colours(rig.frame)) == 1
    frames = [rig.frame, *(rig.wait(1 / 30).frame for _ in range(70))]
    assert abs(np.diff(np.array(frames, int), axis=0)).max() < 15
    assert len(colours(frames[-1])) == 4


def test_on_paper_a_trail_and_a_stamp_show_as_ink():
    rig = Rig(palette="ember", background="white", density=0, gardener=False, tick=0.1)
    assert rig.send(Stamp((9, 9), drawn("O"))).frame[9, 9].max() < 100
    trail = [rig.wait(0.1).frame[9, 9].min() for _ in range(11)]
    assert trail == sorted(trail)
    assert 200 < trail[0] < trail[-1] == 255


def test_the_panels_settings_leave_a_screen_alone():
    assert np.array_equal(Rig(brightness=5).frame, Rig(brightness=5, led_pwm_bits=5).frame)


def test_the_clock_schedule_eases_in_and_out(zone):
    zone("UTC0")
    hours = [0, 9.5, 9 + 50 / 60, 10, 12, 19, 19 + 10 / 60, 19.5]
    depths = [darkness_at(NOON + hour * HOUR, settings_with(night="clock").night) for hour in hours]
    assert depths == [0, 0, 0.5, 1, 1, 1, 0.5, 0]


def test_the_clock_schedule_follows_daylight_saving(zone):
    zone("CET-1CEST,M3.5.0,M10.5.0/3")
    winter, summer = NOON + 8.5 * HOUR, NOON + 8.5 * HOUR + 180 * 24 * HOUR
    assert [darkness_at(date, settings_with(night="clock").night) for date in (winter, summer)] == [
        0,
        1,
    ]


def test_the_sun_schedule_even_at_the_poles():
    def day(latitude):
        settings = settings_with(night="sun", latitude=latitude, longitude=0).night
        return [darkness_at(NOON + hour * HOUR, settings) for hour in (0, 12)]

    assert (day(50), day(85), day(-85)) == ([0, 1], [1, 1], [0, 0])


@given(st.floats(0, 4e9), st.floats(-90, 90), st.floats(-180, 180))
def test_the_sun_schedule_anywhere_at_any_time(date, latitude, longitude):
    assert (
        0
        <= darkness_at(
            date, settings_with(night="sun", latitude=latitude, longitude=longitude).night
        )
        <= 1
    )


def test_night_is_dim_and_warm():
    rig = Rig(night="always")
    red, green, blue = rig.frame[rig.board.cells].mean(axis=0)
    assert 60 > red > green > blue > 0


WAKING = {
    "touch": lambda rig: rig.send(Touch(True)).wait(1.2).send(Touch(False)),
    "turn": lambda rig: [rig.send(Turn(1)).wait(0.1) for _ in range(5)],
    "click": lambda rig: rig.click(),
}


@pytest.mark.parametrize("gesture", WAKING)
def test_the_first_gesture_only_wakes_a_black_night_gently_and_for_a_while(gesture):
    rig = Rig(night="always", night_brightness=0)
    WAKING[gesture](rig)
    assert rig.wall.snapshot().changes == 0
    assert rig.frame.max() < 60
    assert rig.wait(100).frame.max() == round(0.4 * 0xB4)
    assert not rig.wait(30).frame.any()


def test_waking_never_dims():
    rig = Rig(night="always", night_brightness=70, paused=True)
    assert np.array_equal(rig.frame, rig.click().wait(15).frame)


@pytest.mark.parametrize("night_brightness", [0, 10])
def test_blips_at_night_mean_nothing(night_brightness):
    rig = Rig(night="always", night_brightness=night_brightness, paused=True)
    frames = rig.frames
    rig.send(Turn(1)).wait(5).send(Turn(1), Turn(-1), Touch(True)).wait(0.01).send(Touch(False))
    assert (rig.wait(5).frames, rig.wall.snapshot().changes) == (frames, 0)


@pytest.mark.parametrize("palette", BUILT_IN)
@pytest.mark.parametrize("rule", ["B12345678/S", "B1357/S1357", "B12/S"])
@pytest.mark.parametrize("tick", [0.001, 0.033, 0.1, 0.16])
def test_nothing_flashes_the_wall_more_than_three_times_a_second(palette, rule, tick):
    rig = Rig(rule=rule, palette=palette, tick=tick, density=0.1, gardener=False, size="32x16")
    levels = [rig.wait(0.01).frame.mean() for _ in range(200)]
    swings, extreme, rising = 0, levels[0], True
    for level in levels:
        if (level > extreme) == rising:
            extreme = level
        elif abs(level - extreme) > 0.05 * 255:
            swings, extreme, rising = swings + 1, level, not rising
    assert swings / 2 <= 3 * 2


@pytest.mark.parametrize("dark", [{"night": "always", "night_brightness": 0}, {"brightness": 0}])
def test_a_long_press_lights_a_wall_that_only_looks_off(dark):
    rig = Rig(**dark).send(Push(True)).wait(1.5).send(Push(False)).wait(1)
    assert rig["on"]
    assert rig.frame.any()


def test_a_jump_of_the_clock_changes_the_light_gently_and_leaves_the_ticks_alone(zone):
    zone("UTC0")
    rig = Rig(night="clock", night_brightness=0)
    rig.clock.date_at_start = MIDNIGHT + 400 * 24 * HOUR
    assert rig.wait(1.5).frame.any()
    assert not rig.wait(4).frame.any()
    assert rig.board.generation == 2


def test_the_brightness_gauge_rises_from_the_bottom():
    rig = Rig(density=0, gardener=False, brightness=50, knob_modes=["brightness"]).send(Turn(-1))
    top, bottom = rig.wait(1).frame[[0, -1], -1, 2]
    assert bottom > 1.5 * top > 0


def test_the_night_follows_a_change_of_the_machines_time_zone(monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC0")
        time.tzset()
        rig = Rig(density=0, gardener=False, night="clock")
        assert rig.wall.snapshot().darkness == 0
        patch.setenv("TZ", "NZST-12")
        assert rig.wait(61).wall.snapshot().darkness == 1
