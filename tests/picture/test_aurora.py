import numpy as np
import pytest

from pi_life.displays.curve import SCREEN, driver_curve, duty
from pi_life.life.world import BareWorld
from pi_life.patterns.classics import CLASSICS
from pi_life.picture.aurora import Aurora
from pi_life.picture.light import Light
from pi_life.picture.oklab import lab_of, rgb_of
from pi_life.picture.painter import Painter
from pi_life.picture.styles import Scene
from pi_life.settings.palettes import BUILT_IN, Palette
from pi_life.wall.commands import Load, Stamp
from support import NOON, Rig

AURORA, HOUR, DAY = BUILT_IN["aurora"], 3600, 86_400


def with_patterns(ticks, places, **flags):
    rig = Rig(palette="aurora", density=0, gardener=False, tick=0.25, **flags)
    cells = np.any([rig.wall.world.placed(CLASSICS[n].cells, at) for n, at in places.items()], 0)
    rig.send(Load(BareWorld(cells, "life", "wrap")))
    return rig.wait(ticks * 0.25 + 0.2)


def lightness(rig, area):
    return lab_of(rig.frame[area][rig.board.cells[area]])[:, 0].mean()


def test_oklab_agrees_with_its_published_values():
    assert lab_of([255, 0, 0]) == pytest.approx([0.628, 0.2249, 0.1258], abs=0.001)
    assert rgb_of(lab_of([10, 200, 90])) == pytest.approx([10, 200, 90], abs=0.01)


def test_action_is_bright_ash_recedes_and_the_notable_stand_out():
    places = {"block": (4, 4), "blinker": (12, 4), "r-pentomino": (16, 30), "pulsar": (16, 53)}
    rig = with_patterns(30, places | {"glider": (20, 3)})
    block, blinker, glider = (lightness(rig, np.s_[r : r + 8, :14]) for r in (0, 8, 24))
    action, pulsar = lightness(rig, np.s_[:, 16:44]), lightness(rig, np.s_[:, 44:])
    assert max(block, blinker) + 0.2 < action < min(glider, pulsar) - 0.04


def test_a_rare_object_is_gold_and_a_common_one_is_not():
    rig = with_patterns(30, {"block": (4, 4), "glider": (12, 3), "pulsar": (16, 53)})
    _, a, b = np.moveaxis(lab_of(rig.frame), -1, 0)
    gold = (abs(np.degrees(np.arctan2(b, a)) - 85) < 15) & (np.hypot(a, b) > 0.08)
    cells = rig.board.cells
    assert gold[:, 44:][cells[:, 44:]].mean() == 1
    assert gold[:, :44][cells[:, :44]].mean() == 0


@pytest.mark.parametrize(("night", "glows"), [("off", True), ("always", False)])
def test_a_glow_lingers_where_life_has_been_but_not_at_night(night, glows):
    rig = with_patterns(130 + 50, {"diehard": (16, 32)}, night=night)  # two minutes after its end
    assert rig.board.population == 0
    assert rig.frame.any() == glows
    assert not rig.wait(20).frame.any()


@pytest.mark.parametrize("bits", [7, 11])
@pytest.mark.parametrize("level", [0.1, 0.3, 0.6, 1])
def test_on_a_panel_the_glow_is_never_near_a_live_cell(bits, level):
    world = Rig(tick=0.01, gardener=False).wait(0.8).wall.world
    for hour in range(0, 24, 3):
        painter = Painter(AURORA, "black", Light(level, 0), driver_curve(100, bits), hour * HOUR)
        strongest = painter.paint(Scene(world)).frame.max(axis=2)
        live, dead = strongest[world.board.cells].min(), strongest[~world.board.cells].max()
        assert duty(int(live), 100, bits) > 3 * duty(int(dead), 100, bits)


def test_at_seven_bits_the_glow_keeps_its_colour_on_average():
    def mean_glow(curve):
        table = Aurora(AURORA, "black", NOON, 0).dead_colours(Light(1, 0), curve)
        return table.reshape(24, 8, -1).mean(axis=1)

    assert abs(mean_glow(driver_curve(100, 7)) - mean_glow(SCREEN)).max() < 3


@pytest.mark.parametrize("palette", [AURORA, Palette(("gold", "green", "red"), "aurora")])
def test_no_hour_is_muddy_and_no_minute_is_seen_to_change(palette):
    for date in np.arange(NOON, NOON + 365 * DAY, 1.37 * DAY):
        now, then = (
            lab_of(Aurora(palette, "black", d, 0).live_colours()) for d in (date, date + 60)
        )
        assert np.linalg.norm(now - then, axis=1).max() < 0.02
        _, a, b = now[:12].T  # at rest
        assert np.hypot(a, b).min() > 0.06
        assert not (abs(np.degrees(np.arctan2(b, a)) - 100) < 50).any()


def test_it_drifts_with_the_hour_even_while_paused_and_with_the_season():
    rig = Rig(palette="aurora", paused=True)
    noon = rig.frame.astype(int)
    assert abs(rig.wait(3 * HOUR).frame - noon).max() > 40
    assert abs(Rig(NOON + 180 * DAY, palette="aurora").frame - noon).max() > 40


def test_an_owner_makes_their_own(config):
    config('palette = "sea"\n[palettes.sea]\nstyle = "aurora"\ncolours = ["#00d0ff"]')
    rig = Rig()
    red, _, blue = rig.frame[rig.board.cells].mean(axis=0)
    assert blue > 2 * red


# Machado, Oliveira and Fernandes (2009), on linear light: protanopia and deuteranopia.
EYES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]


@pytest.mark.parametrize("background", ["black", "white"])
@pytest.mark.parametrize("darkness", [0, 1])
@pytest.mark.parametrize("eye", EYES, ids=["usual", "protan", "deutan"])
def test_gold_and_a_touch_are_distinct_at_every_hour_also_at_seven_bits(background, darkness, eye):
    panel = np.array([duty(value, 100, 7) for value in range(256)]) / 2047
    for hour in range(24):
        style = Aurora(AURORA, background, NOON + hour * HOUR, darkness)
        colours = np.vstack([style.touch_colour(), style.live_colours()])[:-11]
        for light in ((colours / 255) ** 2.2, panel[np.rint(colours).astype(int)]):
            touch, *others, gold = lab_of(
                255 * np.clip(light @ np.transpose(eye), 0, 1) ** (1 / 2.2)
            )
            assert np.linalg.norm(others - gold, axis=1).min() > 0.12
            assert np.linalg.norm([*others, gold] - touch, axis=1).min() > 0.08


def test_a_touch_is_a_lighter_relative_of_the_hours_hue():
    for hour in range(24):
        style = Aurora(AURORA, "black", NOON + hour * HOUR, 0)
        touch, in_action = lab_of(style.touch_colour())[0], lab_of(style.live_colours()[-30])
        assert touch[0] > in_action[0] + 0.08
        assert touch[1:] @ in_action[1:] > 0


def test_a_touch_fades_as_it_spreads():
    touched = Rig(density=0, gardener=False).send(Stamp((16, 32), CLASSICS["r-pentomino"].cells))
    loaded = Rig(density=0, gardener=False).send(
        Load(BareWorld(touched.board.cells, "life", "wrap"))
    )

    def difference(seconds):
        one, other = (lab_of(rig.wait(seconds).frame[rig.board.cells]) for rig in (touched, loaded))
        return np.linalg.norm(one - other, axis=1)

    assert difference(9.5).min() > 0.1
    assert 0.02 < difference(33.6).mean() < 0.1
    assert difference(36).max() < 0.05
