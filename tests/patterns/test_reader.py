import contextlib
import gzip
import hashlib
import json
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pi_life import PatternError, evolve, read_pattern
from pi_life.grid import drawn
from pi_life.patterns import pattern_file, runs
from pi_life.patterns.reader import MOST_BYTES, parse_pattern
from pi_life.patterns.rle import rle_of
from support import cropped

GLIDER = drawn(".O. ..O OOO")
FORMS = {
    "rle": "#N Glider\n#C Look!\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n",
    "cells": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "1.05": "#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
}
boards = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=40)).filter(np.any)


def gzipped(content):
    """With no date in it, since every worker must give a test the same name."""
    return gzip.compress(content, mtime=0)


def read(content):
    Path("some.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pattern("some.txt")


def test_every_public_file_reads_as_golly_does(shared):
    folder = shared / "patterns"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "refuse" in expected:
            with pytest.raises(
                PatternError, match=rf"{name} cannot be read at line \d+.*{expected['refuse']}"
            ):
                read_pattern(folder / name)
        else:
            pattern = read_pattern(folder / name)
            rows = "\n".join("".join(".O"[cell] for cell in row) for row in pattern.cells.tolist())
            found = hashlib.sha256(rows.encode()).hexdigest(), pattern.rule
            assert found == (expected["sha256"], expected["rule"]), name


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: "\n\n" + text + "\n\n",
        lambda text: "".join("  " + line for line in text.splitlines(keepends=True)),
        lambda text: text.rstrip() + "\x1a",
        str.upper,
        str.lower,
    ],
)
def test_files_as_people_save_them(text, saved):
    pattern = read(saved(text))
    assert np.array_equal(pattern.cells, GLIDER)
    assert pattern.rule == "B3/S23"


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "x=0,y=0\n3$1\n1bo$12bo$1\n0b3o! And that's it: 9o$",
        "x = 9, y = 1, rule = B3/S23, skip = 2, fps = 10\nbx$2by$3o!",
        "x = 3, y = 3\nbo$\n#C in between!\n2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA$3F!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2b o$3o!",
        "x=3,y=3,rule=b3/s23\tbo$\n2bo$3o!",
        "#N Glider #C As pasted. x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory .A$2.A$3A!",
        "x = 3, y = 3, rule = B3/S23History\nBA$.DC$AEA$3F!",
        "x = 3, y = 3, rule = 23/3Super\nXW$2.pA$GIK$3H!",
        "x = 3, y = 3, rule = LifeInvestigator\n.A$2.A$3A!",
        "x = 3, y = 3\nbo$2bo$3o",
        "x = 4, y = 4\nbo2b$2bob$3ob$4b\n",
        gzipped(b"x = 3, y = 3\r\nbo$2bo$3o!"),
        "#Life 1.05\nx = 3, y = 3\nbo$2bo$3o!",
        b"#C B\xe9zier\nx = 3, y = 3\nbo$2bo$3o!",
        ".*\n..*\n***",
        "#P\n.*\n\n..*\n***\n#P 0 2\n**",
        "#Life 1.06\n1 0\n+2 1\n0 2\n1\t2\n2 2\n2 2",
    ],
)
def test_other_ways_to_write_a_glider(text):
    pattern = read(text)
    assert np.array_equal(pattern.cells, GLIDER)
    assert pattern.rule == "B3/S23"


def test_an_empty_line_in_plaintext_is_a_dead_row_and_a_comment_is_none():
    assert np.array_equal(read("OO\n\nO\n!note\nOO\n").cells, drawn("OO .. O. OO"))
    assert np.array_equal(read("OO\nOO\n!note\n").cells, drawn("OO OO"))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23"),
        ("x = 1, y = 1, rule = B36/S23History:T8,4\nA!", "B36/S23:T8,4"),
        ("x = 1, y = 1, rule = HighLifeSuper o!", "B36/S23"),
        ("#R 12 -7\nx = 1, y = 1\no!", "B3/S23"),
        ("x = 1, y = 1, rule = b36/s23:T8,4, fps = 2\no!", "B36/S23:T8,4"),
        ("x = 1 y = 1 rule = B36/S23 skip = 2\no!", "B36/S23"),
        ("x = 1, y = 1, rule = B2-a/S12\no!", "B2-a/S12"),
        ("#Life 1.05\n#R 125/36\n#P 0 0\n*", "B36/S125"),
    ],
)
def test_the_rule(text, rule):
    assert read(text).rule == rule


def test_the_name_is_the_files_own_and_safe_to_print():
    assert [read(text).name for text in FORMS.values()] == ["Glider", "Glider", "some", "some"]
    assert read("#N \x1b[2JWipe\no!").name == "?[2JWipe"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1.*no live cells"),
        ("#C nothing\nx = 2, y = 2\n2b$2b!", "line 2.*no live cells"),
        ("[M2] (golly)\n", "line 1.*a macrocell"),
        ("x = 2, y = 1, rule = WireWorld\n\n.AB!", "line 3.*more than two states"),
        ("x = 1, y = 1, rule = B2/S/C3\no!", "line 1.*more than two states"),
        ("<!DOCTYPE html>\n<pre>\nx = 1, y = 1\no!\n</pre>", "line 1.*web page"),
        ("Dear John,\nhere is a glider!", "line 1.*not look like a pattern"),
        ("1 2\n3 4\n", "line 1.*not look like a pattern"),
        ("x = 3, y = 1\no$\no?o!", "line 3.*not part of RLE. The trouble is '.'"),
        ("!a\n.O\n.Q\n", "line 3.*not look like a pattern.*'Q'"),
        ("O O\nOOO\n", "line 1.*A space could be a dead cell"),
        ("#Life 1.06\n0 0\n\n1\n", "line 4.*a column and a row"),
        ("#Life 1.05\n#P 0 0\n*\n#P 1\n*", "line 4.*#P line"),
        (FORMS["rle"].encode("utf-16"), "line 1.*save it as UTF-8"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_cause(text, message):
    with pytest.raises(PatternError, match=f"^some.txt cannot be read at {message}"):
        read(text)


@pytest.mark.parametrize("path", ["missing.rle", ".", "nul\0"])
def test_a_file_that_cannot_be_opened(path):
    with pytest.raises(PatternError):
        read_pattern(path)


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1\no4000$4000bo!",
        "x = 1, y = 1\n999999999999o!",
        "x = 1, y = 1\n" + "9" * 10_000 + "o!",
        "#Life 1.06\n0 0\n999999999999 -999999999999",
        "#Life 1.05\n#P 0 0\n*\n#P 9000 9000\n*",
        "O" * 4001 + "\n" * 4000 + "O",
    ],
)
def test_a_box_past_the_limit_is_refused_before_it_is_made(text):
    tracemalloc.start()
    with pytest.raises(PatternError, match="too large"):
        read(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * MOST_BYTES


@pytest.mark.parametrize(
    ("head", "repeated"),
    [
        ("#Life 1.05\n", "*" * 9 + "\n\n"),
        ("#Life 1.05\n#P 900 900\n*\n", "#P\n"),
        ("#Life 1.06\n#\U0001f600\n", "#\n1 1\n"),
        ("!\U0001f600\n", "OO\n!\n"),
        ("#C \U0001f600\nx = 0, y = 0\n", "ob\n#\n"),
    ],
)
def test_no_format_needs_more_than_a_few_times_its_size_in_memory(head, repeated):
    size = MOST_BYTES // 16
    content = gzipped((head + repeated * (size // len(repeated))).encode())
    tracemalloc.start()
    parse_pattern(content, "", "")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * size + 5 * 2**20  # which is 45 MB at the limit


def test_the_limits_themselves():
    assert read("x = 1, y = 1\no3999$3999bo!").cells.shape == (4000, 4000)
    with pytest.raises(PatternError, match="8 MB"):
        read("o!" + " " * MOST_BYTES)


@given(boards, st.sampled_from(["wrap", "dead"]))
def test_what_is_written_reads_back_in_its_place(cells, edges):
    text = rle_of(cells, "highlife", edges, 0)
    pattern = read(text)
    rule, grid = pattern.laws()
    assert (str(rule), grid.shape, grid.edges) == ("B36/S23", cells.shape, edges)
    assert np.array_equal(pattern.on_board(cells.shape), cells)
    assert max(map(len, text.splitlines())) <= 70


@given(boards, st.integers(1, 20))
def test_every_format_reads_the_same_however_it_is_cut_into_pieces(monkeypatch, cells, piece):
    monkeypatch.setattr(runs, "_PIECE_BYTES", piece)
    monkeypatch.setattr(pattern_file, "_PIECE_CHARACTERS", piece)
    rows = ["".join(".*"[cell] for cell in row) for row in cells.tolist()]
    for text in [
        rle_of(cells, "life", "wrap", 0),
        "\n".join(row.rstrip(".") for row in rows),
        "#Life 1.05" + "".join(f"\n#P -3 {y - 9}\n{row}" for y, row in enumerate(rows)),
        "#Life 1.06" + "".join(f"\n{x - 5} {y - 5}" for y, x in np.argwhere(cells)),
    ]:
        assert np.array_equal(read(text).cells, cropped(cells))


@settings(max_examples=400)
@given(st.sampled_from(list(FORMS.values())), st.data())
def test_a_mangled_file_is_read_or_refused(text, data):
    scraps = st.text("0129-+ \t\n\r\0#!$@.*oObAPRx=,:/\u0663\xa0", max_size=6)
    for _ in range(3):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(scraps) + text[at + data.draw(st.integers(0, 4)) :]
    with contextlib.suppress(PatternError):
        cells = read(text).cells
        assert cells.shape == cropped(cells).shape


@pytest.mark.parametrize("options", ["--size 33x21 --edges dead", "--size 40x17 --rule highlife"])
def test_golly_evolves_a_recording_to_the_same_cells(tool, cli, options):
    cli(f"record first.rle --ticks 5 --seed 1 {options}")
    command = [tool("bgolly"), "-m", "60", "-o", "later.rle", "first.rle"]
    subprocess.run(command, check=True, capture_output=True)
    first = read_pattern("first.rle")
    rule, grid = first.laws()
    ours = evolve(first.on_board(grid.shape), 60, rule=str(rule), edges=grid.edges)
    assert np.array_equal(read_pattern("later.rle").cells, cropped(ours))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x = 36, y = 9\n24bo$22bobo$12b2o6b2o", "line 2. It is cut off"),
        ("x = 3, y = 3\nbo$2bo$", "cut off"),
        ("x = 3, y = 3\nbo$2bo$3", "cut off"),
        ("x = 3, y = 3\n3o$2bo$b", "cut off"),
        ("x = 3, y = 3\n", "cut off"),
        ("x = 3, y = 2, rule = B3/S233o$o!", "Put a line break"),
        ("#MCell 4.00\n#GAME Life\n#L 3A$A", "an MCell file"),
        (b"PK\x03\x04\x14\0", "a zip archive"),
        (b"\x89PNG\r\n\x1a\n\0", "a PNG picture"),
        (gzipped(b"3o!")[:-9], "gzip file that is cut off"),
        (gzipped(b"3o!")[:-8] + bytes(8), "gzip file that is damaged"),
        (gzipped(b"3o$") + gzipped(b"o!"), "several gzip files"),
        (gzipped(bytes(MOST_BYTES + 1)), "8 MB, unpacked"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_what_is_cut_off_or_no_pattern_is_named_for_what_it_is(content, cause):
    with pytest.raises(PatternError, match=cause):
        read(content)
