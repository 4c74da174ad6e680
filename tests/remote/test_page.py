"""The page's main jobs: the wall, sightings, and the rest."""

import json
import re
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from browsers import (
    click_cell,
    emptied,
    expect_live,
    expect_note,
    expect_ring,
    go_to,
    opened,
    page_in,
    pick,
    press,
    type_into,
    wait_until_lit,
    wall_to_share,
)
from pi_life import read_pattern
from support import Rig

BECOMES_A_PULSAR = "obobo$o3bo$o3bo$o3bo$obobo!"


@pytest.fixture(scope="module")
def shared_wall(tmp_path_factory):
    with wall_to_share(tmp_path_factory.mktemp("wall")) as wall:
        yield wall


@pytest.fixture
def wall(shared_wall):
    return emptied(shared_wall)


@pytest.fixture
def page(browser_named):
    options = {"timezone_id": "America/Lima", "locale": "en-GB", "reduced_motion": "reduce"}
    with page_in(browser_named("chromium"), **options) as page:
        yield page


def test_the_main_jobs_in_firefox(browser_named, wall):
    with page_in(browser_named("firefox-esr")) as page:
        opened(page, wall).get_by_label("A tap adds").select_option("block")
        wall.until(stamp="block")
        click_cell(page, 10, 5)
        wait_until_lit(page, 10, 5)
        page.locator("[name=brightness]").fill("35")
        click_cell(go_to(page, "Sightings"), 10, 5)
        expect_note(page, "Block. It stays just as it is.")
        pick(go_to(page, "Patterns"), "Pulsar")
        press(page, "Add to the wall")
        wall.until(population=52, brightness=35)
        press(go_to(page, "Boards"), "Start afresh")
        press(page, "Undo")
        expect_note(page, "Undone")
        pick(go_to(page, "Rules"), "HighLife")
        assert wall.until(rule_name="highlife")["population"] == 52


# ---- The wall ----


def test_a_tap_stamps_there_and_reaches_the_panel(page, start_wall, monkeypatch):
    monkeypatch.setenv("STANDIN_PICTURE", "panel.npy")
    wall = start_wall("--palette mist")
    opened(page, wall).get_by_label("A tap adds").select_option("block")
    wall.until(stamp="block")
    expect_note(page, "Tap the picture")
    click_cell(page, 10, 5)
    expect_ring(page, "landed", 10, 5)
    wait_until_lit(page, 10, 5)
    assert wall.call("GET", "board.rle").endswith("\n4$9b2o$9b2o!\n")
    wall.call("POST", "step")  # so that the stamp's frame has been shown for certain
    panel = np.load("panel.npy").max(axis=2)
    assert np.argwhere(panel > panel.max() / 2).tolist() == [[4, 9], [4, 10], [5, 9], [5, 10]]


def test_every_control_reaches_the_wall_and_follows_it(page, wall):
    pick(opened(page, wall), "Ember")
    page.locator("[name=brightness]").fill("35")
    page.locator("[name=tick]").fill("0")
    pick(go_to(page, "Night"), "By the clock")
    page.get_by_label("From", exact=True).fill("21:15")
    page.locator("[name=night_brightness]").fill("12")
    go_to(page, "Rules").locator("#blooms").click()
    pick(page, "HighLife")
    pick(page, "Edges are walls")
    page.locator("[name=gardener]").click()
    go_to(page, "Wall").get_by_label("Power").click()
    state = wall.until(on=False)
    wanted = {"palette": "ember", "brightness": 35, "tick": 60, "paused": False}
    wanted |= {"night": "clock", "night_start": "21:15", "night_brightness": 12}
    wanted |= {"rule_code": "B36/S23", "edges": "dead", "gardener": False, "blooms": False}
    assert state | wanted == state
    wall.call("PATCH", "state", {"palette": "fate"})
    expect(page.get_by_label("Fate")).to_be_checked()


# ---- Sightings ----


def test_a_sighting_is_forecast_is_here_and_can_be_watched_again(page, start_wall):
    wall = start_wall("--no-gardener")
    wall.call("PUT", "board.rle", BECOMES_A_PULSAR)
    wall.call("POST", "step")
    now = opened(page, wall, "Sightings").locator("#now")
    expect(now).to_contain_text("Coming in")
    expect(now).to_contain_text("PulsarLook in the middle")
    expect_ring(page, "coming", 32.5, 16.5)
    for _ in range(wall.call("GET", "state")["forecast"]["generation"] - 1):
        wall.call("POST", "step")
    expect(now).to_contain_text("Here nowPulsar")
    expect_ring(page, "here", 32.5, 16.5)

    go_to(page, "Wall")
    wall.call("PATCH", "state", {"tick": 0.02, "paused": False})
    expect(page.locator("#sightings-tab")).to_have_class("has-news")
    wall.call("PATCH", "state", {"paused": True})
    expect(go_to(page, "Sightings").get_by_text("1 new since your last visit")).to_be_visible()
    page.get_by_role("button", name="Pulsar seen once").click()
    expect_note(page, "repeats every 3 steps. Seen once: first today")
    expect(page.get_by_role("button", name="Toad not seen yet")).to_be_visible()
    page.reload()
    expect_live(page)
    go_to(page, "Sightings").get_by_role("button", name="Watch again: Pulsar, today").click()
    assert wall.until(showing="pulsar", forecast=bool)["forecast"]["seconds"] < 20
    expect_note(page, "dashed ring")
    expect(page.locator("#diary-text")).to_be_empty()


def test_with_no_forecast_it_says_why_and_the_guide_knows_what_people_added(page, wall):
    now = opened(page, wall, "Sightings").locator("#now")
    wall.call("PATCH", "state", {"rule": "maze"})
    expect(now).to_contain_text("only under Life")
    wall.call("PATCH", "state", {"rule": "life", "gardener": False})
    expect(now).to_contain_text("The gardener is off")
    wall.call("POST", "pattern?name=pond")
    wall.call("PATCH", "state", {"tick": 0.02, "paused": False})
    wall.until(generation=lambda generation: generation > 30)
    go_to(go_to(page, "Wall"), "Sightings")
    expect(page.get_by_role("button", name="Pond added by hand").locator("svg")).to_be_visible()


def test_with_nothing_in_sight_it_tells_the_phase(page, wall):
    state = wall.call("POST", "bloom") | {"forecast": None}
    state["words"]["news"] = []
    events = f"event: state\ndata: {json.dumps(state)}\n\n"
    page.route("**/api/stream", lambda route: route.fulfill(body=events))
    page.goto(wall.link)
    expect(go_to(page, "Sightings").locator("#now-title")).to_have_text("In bloom")


def test_pointing_names_a_thing_and_its_ring_goes_with_it(page, wall):
    wall.call("PATCH", "state", {"gardener": False})
    wall.call("POST", "pattern?x=20&y=10", "bo$2bo$3o!")
    click_cell(opened(page, wall, "Sightings"), 50, 25)
    expect_note(page, "Nothing there")
    click_cell(page, 20, 10)
    expect_note(page, "Glider. It flies diagonally, 1 cell every 4 steps.")
    for _ in range(32):
        wall.call("POST", "step")
    expect_ring(page, "found", 28.5, 18.5)
    assert wall.call("GET", "state")["population"] == 5
    wall.call("POST", "reseed")
    expect(page.locator(".mark.found")).to_have_count(0)
    expect_note(page, "Tap anything")


def test_a_ring_is_taken_away_when_its_thing_has_crashed(page, wall):
    wall.call("PATCH", "state", {"gardener": False, "edges": "dead"})
    wall.call("POST", "pattern?x=20&y=28", "bo$2bo$3o!")
    click_cell(opened(page, wall, "Sightings"), 20, 28)
    expect_ring(page, "found", 20.5, 28.5)
    for _ in range(20):
        wall.call("POST", "step")
    expect_note(page, "is gone")
    expect(page.locator(".mark.found")).to_have_count(0)
    wall.call("POST", "reseed")
    expect_note(page, "Tap anything")


# ---- Patterns ----


def test_the_gallery_stamps_shows_and_leads_back(page, wall):
    expect(opened(page, wall, "Patterns").get_by_role("heading", name="Spaceships")).to_be_visible()
    press(page, "Add to the wall")
    wall.until(population=5)
    pick(page, "Pulsar")
    press(page, "Watch alone")
    expect(page.get_by_text("Watching Pulsar").first).to_be_in_viewport()
    click_cell(page, 5, 5)
    expect_note(page, "It will be gone when you go back")
    press(page, "Back to the wall")
    assert wall.until(showing=None)["population"] == 5
    press(go_to(page, "Wall"), "Step")
    assert wall.until(generation=1)


def test_an_owners_pattern_is_stamped_or_watched_and_its_rule_is_told(page, wall):
    opened(page, wall, "Patterns").get_by_label("Paste").fill("x = 3, y = 1, rule = B36/S23\n3o!")
    press(page, "Add it")
    expect_note(page, "made for HighLife, so it may not behave under Life")
    Path("column.cells").write_text("O\nO\nO\n")
    page.locator("#upload").set_input_files("column.cells")
    press(page, "Add it")
    wall.until(population=6)
    press(page, "Watch it alone")
    assert wall.until(showing="column")["population"] == 3


def test_a_name_with_spaces_is_known_and_with_no_room_it_can_be_added_anyway(page, wall):
    wall.call("PUT", "board.rle", ("2o2b" * 16 + "$" + "2o2b" * 16 + "3$") * 7 + "!")
    opened(page, wall, "Patterns").get_by_label("Paste").fill("gosper glider gun")
    press(page, "Add it")
    expect_note(page, "no clearing")
    before = wall.call("GET", "state")["population"]
    press(page, "Add it anyway")
    assert wall.until(undo="stamp")["population"] > before


# ---- Boards and rules ----


def test_boards_are_undone_saved_loaded_and_restored_by_keyboard(page, wall):
    wall.call("POST", "pattern?name=pulsar")
    press(opened(page, wall, "Boards"), "Start afresh")
    wall.until(population=0)
    press(page, "Undo")
    wall.until(population=48)
    with page.expect_download() as download:
        press(page, "Save to a file")
    assert download.value.suggested_filename == "pi-life.rle"
    assert read_pattern(download.value.path()).cells.sum() == 48
    Path("row.rle").write_text("5o!")
    page.get_by_label("Load a file").set_input_files("row.rle")
    expect_note(page, "Your board is up")
    row = page.locator("#earlier li").first
    expect(row).to_contain_text("Shown for under a minute · Life")
    latest = wall.call("GET", "boards")["boards"][0]["id"]
    page.wait_for_function("(id) => earlier.firstChild.boardId === id", arg=latest)
    row.get_by_role("button", name="Restore: Today").press("Enter")
    assert wall.until(undo="restore")["population"] == 48
    expect_note(page, "That board is back.")
    expect(page.locator("#note")).to_be_focused()


def test_a_bloom_is_started_and_its_phase_is_always_in_view(page, wall):
    expect(opened(page, wall, "Boards").locator("#status")).to_contain_text("Running wild")
    press(page, "Start a bloom")
    expect(go_to(page, "Wall").locator("#status")).to_contain_text("In bloom")


def test_blooms_are_not_promised_where_there_will_be_none(page, wall, start_wall):
    expect(opened(page, wall, "Rules").locator("#blooms")).to_be_checked()
    wall.call("PATCH", "state", {"gardener": False})
    expect(page.locator("#blooms-text")).to_contain_text("only while the gardener is on")
    expect(page.locator("#blooms")).not_to_be_checked()
    opened(page, start_wall("--led-chain 4 --led-rows 64 --led-parallel 2"), "Rules")
    expect(page.locator("#blooms-text")).to_contain_text("this size")


def test_a_board_of_another_size_is_said_to_be_cropped(page, start_wall):
    Rig(remember=True, size="64x64").stop()
    opened(page, start_wall(), "Boards").get_by_role("button", name="64 by 64").click()
    expect_note(page, "a copy of the part that fits")


def test_each_rare_object_has_a_ring_that_flies_with_it(page, wall):
    wall.call("PATCH", "state", {"gardener": False})
    for place in ("x=20&y=8", "x=20&y=24"):
        wall.call("POST", f"pattern?name=lwss&{place}")
    expect(opened(page, wall, "Sightings").locator(".mark.here")).to_have_count(2)
    for _ in range(8):
        here = wall.call("POST", "step")["here"][0]
    assert abs(here["x"] + 2 - 20) == 4
    expect_ring(page, "here", here["x"] + here["width"] / 2, here["y"] + here["height"] / 2)


def test_of_500_boards_only_those_in_view_get_a_thumbnail(page, wall):
    wall.call("POST", "pattern?name=pulsar")
    wall.call("POST", "reseed")
    until = datetime.now(UTC) - timedelta(days=3)
    board = wall.call("GET", "boards")["boards"][0]
    board |= {"shown_for": "3 months", "until": until.isoformat()}
    asked = []
    page.route("**/api/boards", lambda route: route.fulfill(json={"boards": [board] * 500}))
    page.on("request", lambda sent: "thumbnail" in sent.url and asked.append(sent))
    row = opened(page, wall, "Boards").locator("#earlier li").first
    expect(row).to_contain_text(re.compile(f"{until - timedelta(hours=5):%A}.*Shown for 3 months"))
    page.wait_for_function("() => document.querySelector('.thumbnail').style.backgroundImage")
    assert 0 < len(asked) < 10


def test_rules_are_named_and_only_a_real_change_counts(page, wall):
    wall.call("PATCH", "state", {"rule": "B3/S23"})
    expect(opened(page, wall, "Rules").get_by_role("radio", name="Conway's own")).to_be_checked()
    own = page.get_by_label("Another rule")
    type_into(page, "Another rule", "nonsense")
    expect_note(page, "Rule")
    expect(own).to_have_value("")
    type_into(page, "Another rule", "Life")
    expect(own).to_have_value("")
    expect(page.locator("#notice-action")).to_be_hidden()
    type_into(page, "Another rule", "b36/s125")
    expect(own).to_have_value("B36/S125")
    expect(page.locator("#named-rules :checked")).to_have_count(0)
    pick(page, "Day and night")
    expect_note(page, "starts a fresh board")
    expect(page.locator("#gardener-text")).to_contain_text("within minutes")
    wall.call("POST", "show?name=gosper-glider-gun")
    expect(page.locator("#status")).to_have_text("Watching Gosper glider gun")
    pick(page, "HighLife")
    expect_note(page, "until you go back to the wall")


# ---- A gift ----


def test_the_set_up_gives_a_time_zone_a_backup_and_a_link(page, wall):
    opened(page, wall, "Set-up").get_by_label("this phone's time zone").click()
    wall.until(time_zone="America/Lima")
    expect(page.locator("#zone-text")).to_contain_text("(-05)")
    with page.expect_download() as download:
        press(page, "Download a backup")
    expect_note(page, "If your browser calls it insecure, choose Keep.")
    backup = sqlite3.connect(download.value.path())
    assert backup.execute("select count(*) from boards").fetchone()[0]
    backup.close()
    press(page, "Show link")
    expect(page.get_by_label("send it the link")).to_have_value(wall.link)
    expect(page.get_by_role("img", name="QR code").locator("path")).to_be_visible()


def test_under_a_proxys_path_it_leaves_the_login_alone(page, wall):
    root, sent = wall.link.partition("#")[0], []

    def proxy(route):
        sent.append((route.request.url, route.request.headers))
        route.continue_(url=route.request.url.replace("/life/", "/"))

    page.route(f"{root}**", proxy)
    page.goto(f"{root}life/#{wall.token}")
    expect_live(page)
    assert all(url.startswith(f"{root}life/") for url, _ in sent)
    assert not any("authorization" in headers for _, headers in sent)


def test_the_page_says_when_the_wall_is_not_being_saved(page, start_wall):
    first, second = start_wall(), start_wall()
    expect(opened(page, first).locator("#not-saved")).to_be_hidden()
    expect(opened(page, second).locator("#not-saved")).to_contain_text("nothing here is saved")
