import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from pi_life import evolve, read_pattern
from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Change
from support import PI_LIFE, Rig, cropped


def recorded(cli, options):
    cli(f"record out.npy {options}")
    return np.load("out.npy")


def test_npy_has_every_generation(cli):
    day = recorded(
        cli, "--ticks 9 --size 20x10 --rule highlife --edges dead --no-gardener --paused"
    )
    assert (day.shape, day.dtype) == ((9, 10, 20), bool)
    assert np.array_equal(day[8], evolve(day[0], 8, rule="highlife", edges="dead"))


def test_a_seed_repeats_and_skip_starts_later(cli):
    day = recorded(cli, "--ticks 9 --seed 0")
    assert np.array_equal(recorded(cli, "--ticks 4 --skip 5 --seed 0"), day[5:])
    assert not np.array_equal(recorded(cli, "--ticks 9 --seed 1"), day)


def test_png_and_rle_have_the_last_board(cli):
    last = recorded(cli, "--ticks 7 --seed 1")[-1]
    cli("record out.rle --ticks 7 --seed 1")
    cli("record OUT.PNG --ticks 7 --seed 1 --look squares --cell-size 5 --palette mist")
    pixels = np.array(Image.open("OUT.PNG"))
    assert np.array_equal(pixels[3::5, 3::5].any(axis=2), last)
    assert not pixels[4::5].any()  # the gap
    assert np.array_equal(recorded(cli, "--ticks 1 --pattern out.rle")[0], last)


@pytest.mark.parametrize("look", ["leds", "squares"])
@pytest.mark.parametrize("background", ["ffffff", "203050"])
def test_the_gaps_take_the_background(cli, look, background):
    cli(
        f"record out.png --ticks 1 --palette mist --pattern block "
        f"--look {look} --background {background}"
    )
    pixels = np.array(Image.open("out.png"))
    assert {bytes(pixel).hex() for pixel in pixels[:100].reshape(-1, 3)[::7]} == {background}
    assert abs(pixels.astype(int) - pixels[0, 0]).max() > 70


def test_a_gif_fades_rests_and_ends_as_the_png_does(cli):
    options = "--ticks 4 --seed 1 --size 24x12 --palette ember"
    cli(f"record out.gif {options}")
    cli(f"record out.png {options}")
    with Image.open("out.gif") as gif:
        frames = [(f.info["duration"], f.convert("RGB")) for f in ImageSequence.Iterator(gif)]
    assert sum(duration for duration, _ in frames) == pytest.approx(4 * 2400, abs=60)
    assert len(frames) > 20
    assert abs(np.array(frames[-1][1], int) - np.array(Image.open("out.png"))).mean() < 2


@pytest.mark.parametrize("kind", ["gif", "webp"])
@pytest.mark.parametrize("tick", [0.004, 0.03, 1])
def test_a_clip_starts_on_the_board_and_keeps_the_walls_speed(cli, kind, tick):
    options = f"--seed 1 --size 12x8 --tick {tick} --palette mist --skip 2"
    cli(f"record out.{kind} --ticks 50 {options}")
    cli(f"record first.png --ticks 1 {options}")
    with Image.open(f"out.{kind}") as clip:
        frames = [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(clip)]
    assert abs(np.array(frames[0][0], int) - np.array(Image.open("first.png"))).mean() < 4
    assert sum(duration for _, duration in frames) == pytest.approx(50_000 * tick, abs=25)
    assert min(duration for _, duration in frames) >= 20


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("out.mp4", 2, ".webp, .gif, .png, .npy, .rle"),
        ("out.gif --ticks 10001", 2, "10,000 ticks at most"),
        ("out.npy --ticks 9000 --size 1024x1024", 2, "8,192 ticks of this board"),
        ("out.rle --ticks 10000001", 2, "10000000"),
        ("out.png --size 1024x1024 --cell-size 64", 2, "Lower --cell-size"),
        ("no/such/out.npy", 1, "No such file"),
    ],
)
def test_refusals_leave_nothing_behind(cli, line, status, message):
    assert message in cli(f"record {line}", status)
    assert not os.listdir()


def test_a_recording_that_is_stopped_leaves_nothing_behind():
    with subprocess.Popen([*PI_LIFE, "record", "out.npy", "--ticks", "999999"]) as recording:
        while not os.listdir() and recording.poll() is None:
            os.sched_yield()
        recording.terminate()
    assert (recording.returncode, os.listdir()) == (143, [])


def test_a_pattern_starts_centred_under_its_own_rule_with_no_gardener(cli):
    Path("mine.rle").write_text("x = 3, y = 1, rule = B2/S\n3o!")
    day = recorded(cli, "--ticks 2 --size 9x5 --pattern mine.rle")
    assert np.argwhere(day[0]).tolist() == [[2, 3], [2, 4], [2, 5]]
    assert np.array_equal(day[1], evolve(day[0], rule="seeds"))
    assert recorded(cli, "--ticks 99 --pattern mine.rle --rule life")[-1].sum() == 3


def test_a_pattern_is_turned_if_that_makes_it_fit(cli):
    first = recorded(cli, "--ticks 1 --size 20x40 --pattern Gosper_Glider_Gun")[0]
    assert np.array_equal(cropped(first), np.rot90(CLASSICS["gosper-glider-gun"].cells))
    refusal = cli("record out.npy --size 20x30 --pattern gosperglidergun", status=2)
    assert "36x9" in refusal
    assert "20x30" in refusal


@pytest.mark.parametrize(
    ("rule", "flags", "message"),
    [
        ("B2-a/S12", "", "'B2-a/S12' is not a Life-like rule"),
        ("B2/S34H", "", "B2/S34H"),
        ("B013/S2", "", "B0 rule"),
        ("B3/S23:K20,20*", "", ":K20,20*"),
        ("B3/S23:T12,20+4", "", ":T12,20+4"),
        ("B3/S23:T56,0", "", ":T56,0"),
        ("B3/S23:T9000,9000", "", "cannot be 9000x9000"),
        ("B3/S23:T20,20", "--size 64x32", "its own 20x20 grid"),
    ],
)
def test_a_world_that_cannot_run_is_refused_by_name(cli, rule, flags, message):
    Path("mine.rle").write_text(f"x = 3, y = 1, rule = {rule}\n3o!")
    assert read_pattern("mine.rle").cells.sum() == 3
    assert message in cli(f"record out.npy --pattern mine.rle {flags}", status=2)


def test_a_clip_of_the_wall_has_the_speed_that_was_chosen_on_it(cli):
    Rig(remember=True).send(Change({"tick": 0.5})).stop()
    cli("record out.gif --board wall --ticks 4")
    with Image.open("out.gif") as clip:
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(clip)) == 2000


def test_the_time_to_record_at_is_on_the_walls_own_clock(cli):
    line = ["record", "out.png", "--night", "clock", "--night-brightness", "0", "--look", "squares"]
    for zone in ("Pacific/Auckland", "America/Lima"):
        for hour, is_lit in (("12:00", True), ("23:00", False)):
            cli([*line, "--ticks", "1", "--time-zone", zone, "--at", f"2027-03-20 {hour}"])
            assert np.array(Image.open("out.png")).any() == is_lit
    for year in ("0002", "1969", "9998"):
        cli([*line, "--ticks", "2", "--at", f"{year}-07-20 20:17"])
    assert "--at: give a year" in cli([*line, "--at", "0001-01-01 00:00"], status=2)


def test_a_recording_never_replaces_a_pipe_or_a_device(cli):
    os.mkfifo("out.npy")
    assert "not a regular file" in cli("record out.npy --ticks 1", status=1)
    assert Path("out.npy").is_fifo()
