import gzip
import os
import tracemalloc
from pathlib import Path

import pytest

import pi_life
from pi_life.patterns import rle
from pi_life.patterns.library import Library
from pi_life.wall.commands import Stamp
from support import Rig


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "config" / "patterns"
    folder.mkdir(parents=True)
    (folder / "dot.cells").write_text("O")
    (folder / "glider.rle").write_text("7o!")
    (folder / "letter.txt").write_text("Dear John")
    return folder


def test_the_owners_files_join_the_list_and_a_bad_one_is_skipped(cli, folder):
    listing = cli("patterns")
    assert listing.count("Skipped letter.txt") == 1
    assert {"dot", "glider", "glider.rle", "acorn"} <= set(listing.split())


def test_no_file_in_the_folder_stops_the_wall_or_its_backup(cli, folder):
    (folder / "odd.rle").write_text("x = 1, y = 1, rule = Life\u017fuper\no!")
    (folder / "loop.rle").symlink_to("loop.rle")
    (folder / os.fsdecode(b"caf\xe9.rle")).write_text("2o!")
    os.mkfifo(folder / "pipe.rle")
    assert "Skipped odd.rle. 'odd' cannot be used, because its rule cannot run here" in cli(
        "patterns"
    )
    assert Rig(density=0, stamp="caf?").tap().board.population == 2
    Rig(remember=True).stop()
    cli("backup my.backup")


def test_a_fault_in_the_reader_costs_only_that_file(cli, folder, monkeypatch):
    monkeypatch.setattr(rle, "read", lambda _file: {}["key"])
    listing = cli("patterns")
    assert "Skipped glider.rle: KeyError" in listing
    assert "dot" in listing.split()


def test_files_with_nearly_the_same_name_are_all_kept(folder):
    names = ["w" * 60 + "1", "w" * 60 + "2", "a b", "a-b", "a_b", "w" * 230 + "1", "w" * 230 + "2"]
    for cells, name in enumerate(names, 10):
        (folder / f"{name}.rle").write_text(f"{cells}o!")
    library = Library(folder)
    yours = [name for name, card in library.cards.items() if card.kind == "yours"]
    assert {library.named(name)[1].cells.size for name in yours} >= set(range(10, 17))
    assert library.named(names[1])[1].cells.size == 11


def test_a_pattern_is_drawn(cli):
    assert cli("patterns Glider").splitlines() == [
        "glider: 3x3     5 cells  B3/S23",
        "   ▀▄",
        "  ▀▀▀",
    ]


def test_a_mistyped_name_gets_the_nearest(cli):
    assert "Did you mean 'pulsar'?" in cli("patterns pulser", status=2)


def test_stamps_are_names_or_files(folder):
    Path("row.rle").write_text("9o!")
    populations = {
        Rig(seed=seed, density=0, stamps=["dot", "row.rle"]).tap().board.population
        for seed in range(9)
    }
    assert populations == {1, 9}


def test_a_stamp_that_cannot_fit_is_refused_at_the_start(cli):
    assert "--stamps: 'pulsar' cannot be used, because it is 13x13" in cli(
        "record out.npy --size 12x12 --stamps glider,pulsar", status=2
    )


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_stamp_in_a_corner_is_whole(edges):
    rig = Rig(density=0, edges=edges, stamp="pulsar").send(Stamp((0, 63)))
    assert rig.board.population == 48
    assert rig.board.cells[-8:].any() == (edges == "wrap")


def test_patterns_that_are_not_in_use_take_no_memory(folder):
    for n in range(20):
        (folder / f"wide-{n}.rle.gz").write_bytes(gzip.compress(b"o999$999bo!"))
    tracemalloc.start()
    library = Library(folder)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000
    assert library.find("wide-7").cells.shape == (1000, 1000)


def test_a_touch_reads_no_file(folder):
    rig = Rig(density=0, stamp="dot")
    (folder / "dot.cells").unlink()
    assert rig.tap().tap().board.population == 2


def test_only_a_folder_that_was_named_is_missed(cli):
    assert "Skipped" not in cli("patterns")
    assert "gone: No such file" in cli("record out.npy --ticks 1 --patterns-folder gone")


LINK = "https://catagolue.hatsya.com/object/xq4_153/b36s23"


@pytest.mark.parametrize("wanted", ["Glider", "xq4_153", LINK, LINK.removeprefix("https://")])
def test_python_and_the_config_take_a_name_an_apgcode_or_a_catagolue_link(config, wanted):
    pattern, rule = pi_life.read_pattern(wanted), "B36/S23" if "/" in wanted else "B3/S23"
    assert (pattern.name, pattern.cells.sum(), str(pattern.laws()[0])) == ("glider", 5, rule)
    pattern.cells[:] = False  # which must not reach the library's own
    config(f'pattern = "{wanted}"')
    assert (Rig().board.population, Rig()["rule"]) == (5, rule)
