from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pi_life import evolve
from pi_life.engine.formula import formula_of, rule_function_of
from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import Rule, parse_rule
from pi_life.engine.strips import LEAST_HEIGHT, LEAST_WIDTH, StripStepper
from pi_life.life.seeding import seeded
from support import oracle

rules = st.builds(Rule, st.frozensets(st.integers(1, 8)), st.frozensets(st.integers(0, 8)))
edges = st.sampled_from(["wrap", "dead"])


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9), fill=st.nothing()), rules,
       edges, st.integers(0, 8))  # fmt: skip
def test_any_small_board_under_any_rule_agrees_with_the_oracle(cells, rule, edges, generations):
    before, expected = cells.copy(), cells
    for _ in range(generations):
        expected = oracle(expected, rule.born, rule.survives, edges)
    after = evolve(cells, generations, rule=str(rule), edges=edges)
    assert after.dtype == bool
    assert np.array_equal(after, expected)
    assert np.array_equal(cells, before)
    assert not np.shares_memory(after, cells)


@given(
    st.integers(LEAST_HEIGHT, 130), st.integers(LEAST_WIDTH, 70), rules, edges, st.integers(0, 20)
)
def test_both_kinds_of_plane_agree(height, width, rule, edges, generations):
    sliced = StripStepper((height, width), rule, edges)
    for seed in (1, 2):  # the second finds the buffers used
        cells = np.random.default_rng(seed).random((height, width)) < 0.4
        expected = PackedStepper(cells.shape, rule, edges).evolve(cells, generations)
        assert np.array_equal(sliced.evolve(cells, generations), expected)


@given(st.integers(1, 600), st.integers(1, 20), st.integers(1, 20), rules, edges, st.integers(0, 5))
def test_a_stack_agrees_with_its_boards_one_by_one(count, height, width, rule, edges, generations):
    laws = {"rule": str(rule), "edges": edges}
    boards = np.random.default_rng(count).random((count, height, width)) < 0.4
    expected = [evolve(board, generations, **laws) for board in boards]
    assert np.array_equal(evolve(boards, generations, **laws), expected)


@pytest.mark.parametrize("shape", [(131, 157), (20_000, 1), (4000, 5), (1, 20_000)])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_large_and_thin_boards_agree_with_the_oracle(shape, edges):
    cells = np.random.default_rng(0).random(shape) < 0.3
    expected = oracle(oracle(cells, edges=edges), edges=edges)
    assert np.array_equal(evolve(cells, 2, edges=edges), expected)


@settings(max_examples=200)
@given(rules)
def test_a_formula_is_right_for_every_count_and_short(rule):
    rule_function = rule_function_of(rule)
    for alive, ones, twos in np.ndindex(2, 4, 4):
        if 0 <= (neighbours := ones + 2 * twos - alive) <= 8:
            planes = ones % 2, int(ones in (1, 2)), twos % 2, int(twos in (1, 2))
            assert rule_function(alive, *planes) == rule.lives(alive, neighbours)
    assert sum(map(formula_of(rule).count, "&|^")) <= 22  # twice Conway's gates in all


def test_threads_do_not_share_buffers():
    boards = np.random.default_rng(0).random((8, 128, 256)) < 0.4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda cells: evolve(cells, 50), boards))
    assert np.array_equal(together, [evolve(cells, 50) for cells in boards])


@pytest.mark.parametrize("spelling", ["B36/S23", "b36s23", "23/36", " HighLife ", "S23/B63"])
def test_spellings_of_a_rule(spelling):
    assert str(parse_rule(spelling)) == "B36/S23"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rule": "B03/S23"}, "strobe"),
        ({"rule": "B39/S23"}, "0 to 8"),
        ({"rule": "hilife"}, "Did you mean 'highlife'"),
        ({"edges": "mirror"}, "'wrap' or 'dead'"),
        ({"generations": -1}, "0 or more"),
        ({"cells": [1, 0]}, "2-D"),
        ({"cells": np.zeros((0, 3))}, "at least 1x1"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        evolve(**{"cells": [[1]]} | arguments)


def test_any_numbers_will_do_as_cells():
    assert evolve([[0, 0, 0], [7, 0.5, 256], [0, 0, 0]], edges="dead").tolist() == [[0, 1, 0]] * 3


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_still_shows_after_the_first_ticks(seed):
    cells = evolve(seeded((32, 64), "life", "gradient", None, np.random.default_rng(seed)), 5)
    assert cells[:, -21:].sum() > 2 * cells[:, :21].sum()


@pytest.mark.parametrize(
    ("seeding", "density", "share"),
    [("uniform", None, 0.5), ("uniform", 0.1, 0.1), ("gradient", 0.7, 0.7), ("gradient", 0, 0)],
)
def test_density_is_the_share_of_live_cells(seeding, density, share):
    cells = seeded((200, 200), "life", seeding, density, np.random.default_rng(0))
    assert cells.mean() == pytest.approx(share, abs=0.01)
