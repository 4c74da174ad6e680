"""The apgcodes written out here are python-lifelib's."""

import random
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from pi_life import PatternError, census, evolve
from pi_life.errors import InputError
from pi_life.grid import HEADINGS, drawn, turned
from pi_life.objects import isolation
from pi_life.objects.apgcode import cells_of_apgcode, is_apgcode, picture_of
from pi_life.objects.census import search
from pi_life.objects.names import NAMES
from pi_life.patterns.classics import CLASSICS
from pi_life.patterns.library import Library
from support import Rig

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
CODES = {
    "glider": "xq4_153",
    "lightweight spaceship": "xq4_6frc",
    "middleweight spaceship": "xq4_27dee6",
    "heavyweight spaceship": "xq4_27deee6",
    "loafer": "xq7_3nw17862z6952",
    "copperhead": "xq10_o5995ozes88sezw33",
    "block": "xs4_33",
    "eater 1": "xs7_178c",
    "blinker": "xp2_7",
    "toad": "xp2_7e",
    "beacon": "xp2_318c",
    "figure eight": "xp8_gk2gb3z11",
    "pentadecathlon": "xp15_4r4z4r4",
    "Kok's galaxy": "xp8_4b23021eaz57840c4d2",
    "tumbler": "xp14_j9d0d9j",
    "pulsar": PULSAR,
    "cis-queen bee shuttle": "xp30_w33z8kqrqk8zzzw33",
}


def board_with(cells, top=12, left=12, shape=(48, 64)):
    board = np.zeros(shape, bool)
    board[: len(cells), : cells.shape[1]] = cells
    return np.roll(board, (top, left), axis=(0, 1))


def redrawn(found, shape):
    return board_with(found.cells, found.top, found.left, shape)


def halo(board):
    return np.any([np.roll(board, (r, c), (0, 1)) for r in (-1, 0, 1) for c in (-1, 0, 1)], axis=0)


def codes(board, **laws):
    return sorted(found.apgcode for found in census(board, **laws))


def codes_among(board, among):
    return [found.apgcode for found in search(board, "life", "wrap", among) if found]


def soup(seed, shape=(32, 64)):
    return np.random.default_rng(seed).random(shape) < 0.4


def check_every_phase(cells, code, rule="life"):
    """Each is turned some way, and lies across a corner of the torus."""
    rng = random.Random(code)
    board = board_with(cells, shape=(72, 72))
    for _ in range(1 if code.startswith("xs") else int(code[2:].partition("_")[0])):
        board = evolve(board, rule=rule)
        moved = turned(np.roll(board, -rng.randrange(12, 18), (0, 1)), rng.randrange(HEADINGS))
        (found,) = census(moved, rule=rule)
        assert found.apgcode == code
        assert np.array_equal(redrawn(found, moved.shape), moved)


@pytest.mark.parametrize("name", CODES)
def test_a_classic_is_one_object_in_any_phase_and_heading(name):
    check_every_phase(CLASSICS[name].cells, CODES[name])


def test_each_name_belongs_to_a_canonical_code():
    assert len(set(NAMES.values())) == len(NAMES) >= 100
    for code, name in NAMES.items():
        (found,) = census(board_with(cells_of_apgcode(code)))
        assert (found.apgcode, found.name) == (code, name)


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("xs19_69icw8ozxdd11", "life"),
        ("xp2_31a08zy0123cko", "life"),
        ("xp8_wgovnz234z33", "life"),
        ("xq16_gcbgzvgg826frc", "life"),
        (PULSAR, "B38/S238"),
        ("xs1_1", "B3/S023"),
    ],
)
def test_an_object_needs_no_name_to_be_found(code, rule):
    check_every_phase(cells_of_apgcode(code), code, rule)
    assert census(board_with(cells_of_apgcode(code)), rule=rule)[0].name is None


def test_what_is_told_of_a_glider_across_the_wrap():
    (found,) = census(board_with(drawn(".O. ..O OOO"), -1, -2).astype(int).tolist())
    assert (found.name, found.kind, found.period) == ("glider", "spaceship", 4)
    assert (found.top, found.left, found.height, found.width) == (47, 62, 3, 3)
    assert found.travel == (1, 1)
    assert not found.cells.flags.writeable


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        ("OO.OO OO.OO", ["xs4_33"] * 2),
        ("..OOO.. ....... O.....O O.....O O.....O ....... ..OOO..", ["xp2_7"] * 4),
        ("OO.. O..O ..OO", ["xs6_39c"]),
        ("O..O OOOO .... OO.. OO.. .... OO.. OO..", ["xs10_32qr", "xs4_33"]),
        ("OO.. O.O. .O.O ..O.", ["xs7_25ac"]),
        ("OO. OO. ..O", []),
        ("OO O.", []),
        (".OO OO. .O.", []),
    ],
)
def test_neighbours_are_one_object_only_if_they_need_each_other(picture, expected):
    assert codes(board_with(drawn(picture))) == expected


@pytest.mark.parametrize(
    "name", ["block", "toad", "beacon", "heavyweight spaceship", "pulsar", "pentadecathlon"]
)
def test_an_object_stands_free_until_it_is_touched(name):
    for phase in range(15):
        alone = evolve(board_with(CLASSICS[name].cells), phase)
        crowded = alone | soup(phase, alone.shape) & ~halo(alone)
        assert codes_among(crowded, alone) == [CODES[name]]
        crowded.flat[np.flatnonzero(halo(alone) & ~alone)[0]] = True
        assert CODES[name] not in codes_among(crowded, alone)


@pytest.mark.parametrize("name", ["toad", "heavyweight spaceship", "pulsar", "pentadecathlon"])
def test_any_one_cell_leads_to_its_whole_object_and_to_no_other(name):
    for phase in range(15 if name == "pentadecathlon" else 4):
        alone = evolve(board_with(CLASSICS[name].cells), phase)
        board = alone | board_with(drawn("OO OO"), 40, 40)
        for index in np.flatnonzero(alone):
            among = np.arange(alone.size).reshape(alone.shape) == index
            assert codes_among(board, among) == [CODES[name]]
    assert codes_among(board, ~board) == []


def test_a_dead_edge_spoils_only_what_it_would_change():
    for heading in range(HEADINGS):
        block = turned(board_with(drawn("OO OO"), 0, 0), heading)
        along = turned(board_with(drawn("OOO"), 0, 5), heading)
        upright = turned(board_with(drawn("O O O"), 0, 5), heading)
        halved = turned(board_with(drawn("OO OO"), -1, 5), heading)
        leaving = turned(board_with(drawn(".O. ..O OOO"), 0, 0), heading)
        arriving = turned(board_with(drawn(".O. ..O OOO"), 45, 5), heading)
        boards = block, along, upright, halved, leaving, arriving
        assert [len(census(board, edges="dead")) for board in boards] == [1, 0, 1, 0, 1, 0]


def test_on_a_small_torus_an_object_may_be_in_its_own_way():
    assert codes(board_with(drawn("OO OO"), shape=(3, 3))) == ["xs4_33"]
    assert codes(board_with(drawn("OOO"), shape=(3, 5))) == []
    assert codes(np.ones((2, 2))) == []
    assert codes(np.ones((2, 2)), edges="dead") == ["xs4_33"]


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", ["life", "highlife", "daynight", "seeds", "maze", "B1/S0"])
def test_whatever_is_found_is_there_untouched_and_repeats(rule, edges):
    for seed, shape in enumerate([(32, 64), (64, 64), (1, 1), (2, 9), (5, 5), (7, 6), (12, 9)]):
        board = evolve(soup(seed, shape), 60, rule=rule, edges=edges)
        claimed = np.zeros(shape, bool)
        for found in census(board, rule=rule, edges=edges):
            alone = redrawn(found, shape)
            beside = halo(alone) if edges == "wrap" else halo(np.pad(alone, 1))[1:-1, 1:-1]
            later = evolve(alone, found.period, rule=rule, edges=edges)
            assert np.array_equal(board & beside, alone)
            assert np.array_equal(later, np.roll(alone, found.travel, (0, 1)))
            assert not (claimed & alone).any()
            claimed |= alone


@pytest.mark.parametrize("seed", range(HEADINGS))
def test_a_busy_board_has_the_same_census_however_it_is_turned_or_rolled(seed):
    board = evolve(soup(seed), 150)
    assert codes(turned(np.roll(board, (9, 31), (0, 1)), seed)) == codes(board)


def test_ash_is_counted_as_lifelib_counts_it():
    ash = evolve(np.pad(soup(245, (24, 24)), 100), 2000, edges="dead")
    assert Counter(codes(ash)) == {
        "xp2_318c": 1, "xp2_7": 45, "xs4_252": 2, "xs4_33": 28, "xs5_253": 6, "xs6_25a4": 1,
        "xs6_356": 3, "xs6_696": 5, "xs7_2596": 2, "xs7_25ac": 1, "xs8_6996": 3, "xs8_69ic": 1,
    }  # fmt: skip


def test_a_search_comes_in_slices_and_keeps_its_own_copy_of_the_board():
    board = evolve(soup(1), 150)
    expected = census(board)
    slices = search(board, "life", "wrap")
    board[:] = False
    steps = list(slices)
    assert set(steps) == {None, *expected}
    assert steps.count(None) > 100
    assert list(search(np.ones((100, 100)), "maze", "wrap")).count(None) > 100


def test_a_one_bit_image_is_a_board():
    assert codes(Image.fromarray(board_with(drawn("OO OO")))) == ["xs4_33"]


def test_what_is_remembered_is_bounded(monkeypatch):
    monkeypatch.setattr(isolation, "_MOST_REMEMBERED", 10)
    monkeypatch.setattr(isolation, "_remembered", {})
    assert census(evolve(soup(2), 100))
    assert len(isolation._remembered) <= 10


@pytest.mark.parametrize(
    ("cells", "laws"),
    [([1], {}), ([[]], {}), ([["O"]], {}), ([[1]], {"rule": "B0/S"}), ([[1]], {"edges": "flat"})],
)
def test_bad_arguments_are_refused(cells, laws):
    with pytest.raises(InputError):
        census(cells, **laws)


@pytest.mark.parametrize("gap", [1, 2, 3, 4, 39, 40, 41, 42, 43, 80])
def test_a_picture_is_read_back_whatever_its_gaps(gap):
    cells = np.zeros((gap + 2, gap + 2), bool)
    cells[0, 0] = cells[0, -1] = cells[-1, -1] = True
    assert np.array_equal(cells_of_apgcode(f"xs3_{picture_of(cells)}"), cells)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("xs4_", "looks like"),
        ("xs5_33", "has 4 live cells"),
        ("xp2_0z0", "no live cells"),
        ("xp2_7y", "last y"),
        ("xp2_" + "7" * 5000, "letters"),
        ("xp2_7" + "yz" * 200 + "7", "larger than any board"),
        ("xp2_7" + "yz" * 90 + "z" * 700 + "7", "larger than any board"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_apgcode_is_refused(code, cause):
    with pytest.raises(InputError, match=cause):
        cells_of_apgcode(code)


def test_the_library_takes_an_apgcode_and_does_not_keep_it(tmp_path):
    library = Library(tmp_path / "none")
    name, pattern = library.named("XQ4_6frc")
    assert (name, pattern.edges, pattern.cells.sum()) == ("lightweight spaceship", "wrap", 12)
    assert library.named("xs4_33")[0] == "block"
    assert library.file_of("xs4_33") is None
    assert library.cards.keys() == CLASSICS.keys()
    with pytest.raises(PatternError, match="has 4 live cells"):
        library.find("xs5_33")


def test_a_name_never_opens_a_file(tmp_path):
    path = tmp_path / "xs4_33.cells"
    path.write_text("O")
    assert not is_apgcode(path.name)
    with pytest.raises(PatternError, match="no pattern called"):
        Library(tmp_path / "none").named(str(path))


def test_an_apgcode_works_on_the_command_line(cli):
    assert cli("patterns xs4_33").splitlines()[1] == "  ██"
    cli("record out.npy --ticks 2 --pattern xq4_6frc --stamps xs6_39c,glider")
    assert codes(np.load("out.npy")[-1]) == ["xq4_6frc"]


def test_a_touch_stamps_an_apgcode(cli):
    assert codes(Rig(density=0, stamp="XS6_39c").tap().board.cells) == ["xs6_39c"]
    assert "has 4 live cells" in cli("record out.npy --stamp xs5_33", status=2)


@pytest.mark.parametrize(
    "code",
    [
        "xp3_32aczy0354c",  # two eaters
        "xp9_32acxca23zy04r4zy04r4zo8a6x6a8o",  # the snacker
        "xq4_27dee6z4eb776",  # flotillas
        "xq4_27de6z4eb776",
        "xq4_gocow211vwgocoz7ffy2vw7ffzy16g0gf",
    ],
)
def test_parts_that_act_on_each_other_within_a_period_are_one_object(code):
    check_every_phase(cells_of_apgcode(code), code)
    board = board_with(cells_of_apgcode(code))
    for _ in range(9):
        board = evolve(board)
        first_cell = np.zeros_like(board)
        first_cell.put(board.argmax(), True)
        assert codes_among(board, first_cell) == [code]
