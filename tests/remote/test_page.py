"""The page's main jobs, in Chromium and in Firefox."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from browsers import click_cell, opened, page_in, press, type_into, wait_until_lit


@pytest.fixture(params=["chromium", "firefox-esr"])
def page(request, browser_named):
    with page_in(browser_named(request.param)) as page:
        yield page


def test_a_tap_stamps_there_and_reaches_the_panel(page, start_wall, monkeypatch):
    monkeypatch.setenv("STANDIN_PICTURE", "panel.npy")
    wall = start_wall()
    opened(page, wall).get_by_label("A tap stamps").select_option("block")
    wall.until(stamp="block")
    click_cell(page, 10, 5)
    wait_until_lit(page, 10, 5)
    assert wall.call("GET", "board.rle").endswith("\n4$9b2o$9b2o!\n")
    wall.call("POST", "step")  # so that the stamp's frame has been shown for certain
    panel = np.load("panel.npy").max(axis=2)
    assert np.argwhere(panel > panel.max() / 2).tolist() == [[4, 9], [4, 10], [5, 9], [5, 10]]


def test_every_control_reaches_the_wall(page, wall):
    opened(page, wall, "Night", "Rule")
    page.get_by_label("ember").click()
    page.locator("[name=brightness]").fill("35")
    page.locator("[name=tick]").fill("0")
    page.get_by_label("Dim the wall").select_option("clock")
    page.get_by_label("From").fill("21:15")
    type_into(page, "Rule", "HighLife")
    page.get_by_label("Edges").select_option("dead")
    page.get_by_label("Gardener on").click()
    page.get_by_label("On", exact=True).click()
    state = wall.until(on=False)
    wanted = {"palette": "ember", "brightness": 35, "tick": 60, "paused": False}
    wanted |= {"night": "clock", "night_start": "21:15"}
    wanted |= {"rule_code": "B36/S23", "edges": "dead", "gardener": False}
    assert state | wanted == state


def test_the_gallery_stamps_shows_steps_and_leads_back(page, wall):
    opened(page, wall, "Patterns")
    expect(page.get_by_role("heading", name="Spaceships")).to_be_visible()
    press(page, "glider")
    press(page, "Stamp")
    wall.until(population=5)
    press(page, "Step")
    wall.until(generation=1)
    press(page, "pulsar")
    press(page, "Watch alone")
    expect(page.get_by_text("Watching pulsar")).to_be_in_viewport()
    press(page, "Back to the wall")
    assert wall.until(showing=None)["population"] == 5


def test_an_owners_pattern_is_stamped_or_watched_and_its_rule_is_told(page, wall):
    opened(page, wall, "Patterns")
    page.get_by_label("Paste").fill("x = 3, y = 1, rule = B36/S23\n3o!")
    press(page, "Stamp it")
    expect(page.get_by_text("made for the rule B36/S23, and the wall runs B3/S23")).to_be_visible()
    Path("column.cells").write_text("O\nO\nO\n")
    page.locator("#upload").set_input_files("column.cells")
    press(page, "Stamp it")
    wall.until(population=5)
    press(page, "Watch it alone")
    assert wall.until(showing="column")["population"] == 3


def test_a_new_seeding_is_undone_and_boards_are_restored_and_loaded(page, wall):
    wall.call("POST", "pattern?name=pulsar")
    opened(page, wall, "Undo")
    press(page, "New seeding")
    wall.until(population=0)
    press(page, "Undo")
    wall.until(population=48)
    Path("row.rle").write_text("5o!")
    page.get_by_label("Load a board").set_input_files("row.rle")
    wall.until(population=5)
    page.get_by_role("listitem").filter(has_text="48 alive").first.get_by_text("Restore").click()
    assert wall.until(population=48)["undo"] == "restore"


def test_pointing_names_a_thing_and_stamps_nothing(page, wall):
    wall.call("POST", "pattern?name=pulsar")
    opened(page, wall, "Sightings")
    press(page, "What is that? Point at it")
    click_cell(page, 32, 16)
    expect(page.get_by_text("pulsar: an oscillator of period 3.")).to_be_visible()
    click_cell(page, 2, 2)
    expect(page.get_by_text("Nothing there")).to_be_visible()
    assert wall.call("GET", "state")["population"] == 48


def test_the_field_guide_fills_as_the_wall_runs(page, wall):
    wall.call("PATCH", "state", {"gardener": False})
    wall.call("POST", "pattern?name=pulsar")
    wall.call("PATCH", "state", {"tick": 0.02, "paused": False})
    wall.until(generation=lambda generation: generation > 70)
    opened(page, wall, "Sightings")
    entry = page.get_by_role("listitem").filter(has_text="pulsar")
    expect(entry).to_contain_text("Stamped by a person")
    expect(entry.locator("canvas")).to_be_visible()


def test_it_follows_changes_made_elsewhere(page, wall):
    opened(page, wall)
    wall.call("PATCH", "state", {"palette": "fate"})
    expect(page.get_by_label("fate")).to_be_checked()


def test_the_bare_address_opens_once_the_link_has(page, wall):
    opened(page, wall).goto("about:blank")
    page.goto(wall.link.partition("#")[0])
    expect(page.get_by_label("Pause", exact=True)).to_be_enabled()
