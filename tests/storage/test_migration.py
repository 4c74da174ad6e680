import hashlib
import json
import shutil
from pathlib import Path

import pytest

from pi_life.remote.views import boards_of, guide_of
from pi_life.wall.commands import Undo
from support import Rig

STATE = Path("state/state.json")
VERSION_2 = Path(__file__).with_name("state-v2")


def wall(**flags):
    return Rig(remember=True, **flags)


def test_version_1_opens_whole():
    STATE.parent.mkdir()
    STATE.write_bytes(Path(__file__).with_name("state-v1.json").read_bytes())
    rig = wall(size="3x2")
    assert rig.board.cells.tolist() == [[1, 0, 1], [0, 1, 0]]
    assert [layer[1, 1] for layer in rig.board.layers[1:]] == [4, 14, 24]
    assert (rig.board.generation, rig["palette"], rig["tick"]) == (1234, "ember", 0.5)


@pytest.mark.parametrize("first_run", [{}, {"rule": "maze"}, {"size": "4x4"}, {"pattern": "block"}])
def test_version_1_keeps_its_colours_and_choices_whatever_runs_first(config, first_run):
    config('size = "16x12"')
    STATE.parent.mkdir()
    STATE.write_bytes(Path(__file__).with_name("state-v1-chosen.json").read_bytes())
    wall(**first_run).wait(20).stop()
    rig = wall().wait(5).stop()
    assert (
        hashlib.sha256(rig.frame.tobytes()).hexdigest().startswith("1facb4cdac7a7f78")
    )  # as 0.1.0 drew it
    assert (rig.board.generation, rig.board.population) == (5, 44)
    assert [rig[key] for key in ("rule", "edges", "tick", "night")] == [
        "highlife",
        "dead",
        7,
        "sun",
    ]
    assert json.loads(STATE.read_text())["version"] == 1


def test_a_time_that_version_1_chose_over_the_config_still_stands(config):
    config("night_start = 21:30:00")
    state = json.loads(Path(__file__).with_name("state-v1.json").read_text())
    state["choices"]["night_start"] = {"value": "9:15", "over": "21:30:00"}
    STATE.parent.mkdir()
    STATE.write_text(json.dumps(state))
    assert wall()["night_start"] == "09:15"


@pytest.fixture
def version_2(config):
    """As 0.2.0 left it. `expected.json` has what that showed."""
    config('size = "24x16"')
    shutil.copytree(VERSION_2, "state")
    return json.loads((VERSION_2 / "expected.json").read_text())


def picture(rig):
    return [rig.board.generation, hashlib.sha256(rig.frame.tobytes()).hexdigest()[:16]]


def test_version_2_opens_whole_and_its_files_stay_as_they_were(version_2):
    rig = wall().stop()
    snapshot = rig.wall.snapshot()
    assert picture(rig) == version_2["plain"]
    assert [rig[key] for key in ("tick", "palette", "edges")] == [3, "lineage", "dead"]
    assert set(version_2["earlier"]) <= {board["id"] for board in boards_of(snapshot)["boards"]}
    assert len(snapshot.history.earlier) == len(version_2["earlier"]) + 3
    for apgcode, count in version_2["guide"].items():
        assert snapshot.guide[apgcode].count >= count
    assert picture(wall(rule="maze").stop()) == version_2["maze"]
    assert picture(wall(pattern="acorn").stop())[0] == 12
    assert wall().send(Undo())["edges"] == "wrap"
    for path in VERSION_2.rglob("*.json"):
        assert Path("state", path.relative_to(VERSION_2)).read_bytes() == path.read_bytes()


def test_it_is_migrated_once(version_2):
    generation = wall().wait(10).stop().board.generation
    assert wall().board.generation == generation == version_2["plain"][0] + 3


def test_a_wall_that_always_ran_with_a_flag_goes_on_from_where_that_got(version_2):
    assert picture(wall(palette="ember")) == version_2["ember"]


@pytest.mark.parametrize(
    "entry", [("xs4_!", {}), ("xs4_33", {"first": 1e300}), ("xs4_33", {"count": "many"})]
)
def test_damage_in_version_2_costs_only_itself_and_is_named(version_2, cli, entry):
    state, (apgcode, fault) = json.loads(STATE.read_text()), entry
    state["earlier"][0]["board"]["layers"] = state["earlier"][0]["board"]["layers"].swapcase()
    state["guide"][apgcode] = state["guide"]["xs4_33"] | fault
    STATE.write_text(json.dumps(state))
    shutil.rmtree("state/others")
    assert f"entry {apgcode} is damaged" in cli("sightings")
    assert "The board 2 of state.json is damaged" in cli("boards")
    rig = wall().stop()
    assert picture(rig) == version_2["plain"]
    assert len(guide_of(rig.wall.snapshot())["guide"]) >= len(version_2["guide"]) - 1


def test_a_version_2_file_that_is_cut_short_costs_no_other(version_2, cli):
    STATE.write_text(STATE.read_text()[:100])
    assert "The file state.json is damaged" in cli("boards")
    assert wall().stop().board.generation
