from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageSequence

from pi_life import census, evolve
from pi_life.objects import diary
from pi_life.objects.guide import what_it_does
from pi_life.objects.names import NAMES, WELL_KNOWN
from pi_life.patterns.classics import CLASSICS
from pi_life.patterns.library import Library
from pi_life.remote.views import diary_of, guide_of, state_of
from pi_life.wall.commands import Change, Load, Show, Stamp
from support import NOON, Rig

PRE_PULSAR = np.array([[1] * 5 + [0] + [1] * 5], bool)
PULSAR = CLASSICS["pulsar"].cells


def empty_wall(**flags):
    return Rig(density=0, gardener=False, palette="mist", **flags)


def entries(rig):
    return diary_of(rig.wall.snapshot())["diary"]


def counts(rig):
    guide = guide_of(rig.wall.snapshot())["guide"]
    return {entry["name"]: (entry["count"], entry["stamped_count"]) for entry in guide}


def test_a_sighting_is_kept_with_its_time_place_and_length_through_a_restart(cli):
    rig = empty_wall(remember=True).send(Stamp((16, 20), PRE_PULSAR))
    boards = [rig.board.cells, *(evolve(rig.board.cells, ticks) for ticks in range(1, 40))]
    arose = next(n for n, cells in enumerate(boards) if np.array_equal(cells, evolve(cells, 3)))
    (pulsar,) = census(boards[arose])
    rig.wait(100 * 2.4 + 1)
    assert [one["name"] for one in state_of(rig.wall.snapshot())["here"]] == ["pulsar"]
    rig.send(Stamp((16, 20), np.ones((9, 9), bool)), Stamp((16, 48), PRE_PULSAR)).wait(200).stop()
    second, first = entries(empty_wall(remember=True))
    assert (first["first"], second["first"], first["name"]) == (True, False, "pulsar")
    assert (first["generation"], first["ticks"]) == (arose, 100 - arose + 1)
    assert (first["x"], first["y"], first["width"]) == (pulsar.left, pulsar.top, pulsar.width)
    assert rig.wall.snapshot().diary[1].date == pytest.approx(NOON + 2.4 * arose, abs=0.1)
    printed = cli("sightings")
    assert printed.index(second["id"]) < printed.index(first["id"]) < printed.index("the first!")


def test_it_arises_again_just_as_it_did_whatever_was_stamped_before(cli):
    rig = empty_wall(remember=True).send(Stamp((16, 20), PRE_PULSAR)).wait(10)
    rig.send(Stamp((3, 50), CLASSICS["glider"].cells))
    boards = {rig.wait(2.4).board.generation: rig.board.cells for _ in range(60)}
    (entry,) = rig.stop().wall.snapshot().diary
    assert 0 < entry.generation - entry.prelude.generation <= 25
    saved = Path("state/wall.db").read_bytes()
    cli(f"record out.npy --sighting {entry.id}")
    assert np.array_equal(
        np.load("out.npy")[1:45], [boards[entry.prelude.generation + n] for n in range(1, 45)]
    )
    cli(f"record out.webp --sighting {entry.id.upper()} --cell-size 2")
    assert Image.open("out.webp").n_frames > 50
    assert Path("state/wall.db").read_bytes() == saved

    rig = empty_wall(remember=True).send(Show("pulsar", entry.prelude.world())).wait(200)
    assert len(entries(rig)) == 1


def test_a_clip_of_a_sighting_is_short_and_centred(cli):
    rig = Rig(remember=True, density=0, gardener=False).send(Stamp((1, 60), PRE_PULSAR)).wait(200)
    (entry,) = rig.stop().wall.snapshot().diary
    for options, seconds in [("", 12), ("--tick 0.1", 6)]:
        cli(f"record clip.gif --sighting {entry.id} {options}")
        frames = list(ImageSequence.all_frames(Image.open("clip.gif")))
        assert sum(frame.info["duration"] for frame in frames) == pytest.approx(
            1000 * seconds, 50e-3
        )
    lit = np.argwhere(np.array(frames[-1].convert("L")) > 120)
    assert lit.mean(axis=0) == pytest.approx([128, 256], abs=8)


def test_a_recording_starts_from_a_saved_board(cli):
    assert "no wall has been saved" in cli("record out.npy --board wall", status=2)
    rig = Rig(remember=True, size="20x10").wait(10)
    earlier = rig.board.cells
    rig.send(Change({"rule": "highlife", "paused": True})).stop()
    cli("record out.npy --board wall --ticks 3")
    assert np.array_equal(np.load("out.npy")[2], evolve(earlier, 2, rule="highlife"))
    cli(f"record out.npy --board {rig.wall.snapshot().history.earlier[0].id} --ticks 3")
    assert np.array_equal(np.load("out.npy")[2], evolve(earlier, 2))
    assert "--size: a saved board" in cli("record out.npy --board wall --size 9x9", status=2)
    assert "no sighting 'x'" in cli("record out.npy --sighting x", status=2)


def test_the_latest_are_kept_and_the_first_of_each_kind_for_good(monkeypatch):
    monkeypatch.setattr(diary, "LATEST_KEPT", 5)
    (entry,) = empty_wall().send(Stamp((16, 20), PRE_PULSAR)).wait(150).wall.snapshot().diary
    kept = ()
    for number, kind in enumerate("aabab" + "c" * 20):
        kept = diary.with_entry(kept, replace(entry, id=number, apgcode=kind, is_first=False))
    assert [one.id for one in kept] == [24, 23, 22, 21, 20, 5, 2, 0]


def test_a_backup_has_the_diary(cli):
    before = entries(empty_wall(remember=True).send(Stamp((16, 20), PRE_PULSAR)).wait(150).stop())
    cli("backup my.backup")
    Path("state").rename("gone")
    cli("restore my.backup")
    rig = empty_wall(remember=True)
    assert entries(rig.wait(2)) == before != []
    assert rig.wall.snapshot().news == ()


def test_what_arose_is_counted_apart_from_what_was_stamped():
    rig = empty_wall().send(Stamp((16, 12), PRE_PULSAR), Stamp((14, 40), PULSAR)).wait(200)
    assert counts(rig) == {"pulsar": (1, 1)}
    assert "pulsar" not in [one["name"] for one in guide_of(rig.wall.snapshot())["to_find"]]
    assert len(guide_of(rig.wall.snapshot())["to_find"]) == len(WELL_KNOWN) - 1 == 31


def test_a_stamp_on_debris_counts_as_itself_alone():
    rig = empty_wall().send(Load(CLASSICS["beehive"].bare_world((32, 64), "wrap")))
    rig.send(Stamp((16, 32), PULSAR)).wait(300)
    assert {name: n for name, (_, n) in counts(rig).items() if n} == {"beehive": 1, "pulsar": 1}


def test_many_stamps_at_once_are_no_sighting():
    rig = empty_wall(size="128x32")
    for n in range(7):
        rig.wall.apply(Stamp((16, 9 + 18 * n), PULSAR), 0)
    assert (counts(rig.wait(200)), entries(rig)) == ({"pulsar": (0, 7)}, [])


@pytest.mark.parametrize(
    ("apgcode", "words"),
    [
        ("xs4_33", "stays just as it is"),
        ("xp15_4r4z4r4", "stays in place, and repeats every 15 steps"),
        ("xq4_153", "flies diagonally, 1 cell every 4 steps"),
        ("xq4_6frc", "flies straight, 2 cells every 4 steps"),
        ("xq7_3nw17862z6952", "flies straight, 1 cell every 7 steps"),
    ],
)
def test_the_guide_says_what_each_thing_does(apgcode, words):
    assert what_it_does(apgcode) == words


def test_every_name_in_the_guide_is_a_patterns_one_name(cli):
    library = Library(Path("none"))
    for apgcode, name in NAMES.items():
        pattern = library.find(name.upper().replace(" ", "-"))
        assert [found.apgcode for found in census(np.pad(pattern.cells, 12))] == [apgcode]
        assert pattern.name == name
    assert cli("patterns lwss").startswith("lightweight spaceship")
    assert Rig(stamp="LWSS")["stamp"] == "lightweight spaceship"
    assert empty_wall(stamp="half bakery").tap().board.population == 14
