import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life import census, evolve
from pi_life.controls.intents import Turn
from pi_life.controls.stamping import roomiest_place
from pi_life.grid import HEADINGS, turned
from pi_life.life.world import BareWorld
from pi_life.patterns.classics import CLASSICS
from pi_life.wall.commands import Step
from support import Rig

pytestmark = pytest.mark.usefixtures("no_background_work")


def arrives_whole(before, stamp, edges):
    alone, together = (evolve(cells, 12, edges=edges) for cells in (stamp, before | stamp))
    return np.array_equal(together, evolve(before, 12, edges=edges) | alone)


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_nine_in_ten_gliders_from_the_pad_fly_for_12_ticks(edges):
    flew = []
    for seed in range(20):
        rig = Rig(seed=seed, edges=edges, stamp="glider", gardener=False, palette="mist")
        for _ in range(60 + 10 * seed):
            rig.wall.apply(Step(), 0)
        before, stamp = rig.board.cells, rig.tap().board.fresh
        is_a_glider = [found.name for found in census(evolve(stamp, 12, edges=edges))] == ["glider"]
        flew.append(is_a_glider and arrives_whole(before, stamp, edges))
    assert np.mean(flew) >= 0.9


@given(
    st.tuples(st.integers(1, 40), st.integers(1, 40)),
    st.sampled_from(["glider", "pulsar", "acorn", "block"]),
    st.integers(0, HEADINGS - 1),
    st.sampled_from(["wrap", "dead"]),
    st.integers(0, 99),
)
def test_a_place_that_is_called_clear_is_clear(shape, name, heading, edges, seed):
    rng = np.random.default_rng(seed)
    cells = (rng.random(shape) < 0.4) & (np.arange(shape[1]) < 4)
    world, stamp = (
        BareWorld(cells, "life", edges).coloured(rng),
        turned(CLASSICS[name].cells, heading),
    )
    (row, column), is_clear = roomiest_place(stamp, world, (0, 0))
    assert 0 <= row < shape[0]
    assert 0 <= column < shape[1]
    if is_clear:
        landed = world.placed(stamp, (row, column))
        assert (landed & ~cells).sum() == stamp.sum()
        assert arrives_whole(cells, landed, edges)


@pytest.mark.parametrize("seconds", [0, 3, 8])
def test_the_ghost_shows_the_true_place_while_the_board_moves_on(seconds):
    rig = Rig(knob_modes=["pattern"], tick=0.5, gardener=False).wait(40).send(Turn(1)).wait(seconds)
    ghost = rig.loop.picture._hint.ghost
    assert np.array_equal(rig.tap().board.fresh, ghost)


def test_a_placed_cursor_stays_put_for_a_minute_even_on_live_cells():
    rig = Rig(knob_modes=["across"], stamp="block", density=0.9, paused=True).send(Turn(2)).wait(50)
    assert np.argwhere(rig.tap().tap().board.fresh).tolist() == [
        [15, 33],
        [15, 34],
        [16, 33],
        [16, 34],
    ]


def test_the_knob_offers_a_few_small_stamps():
    rig = Rig(knob_modes=["pattern"], paused=True)
    offered = {rig.send(Turn(1))["stamp"] for _ in range(40)}
    assert len(offered) == 8
    assert all(CLASSICS[name].cells.sum() < 10 for name in offered - {"random"})
