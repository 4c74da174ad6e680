from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from pi_life import read_pattern

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LIT = """([x, y]) => {
    const canvas = document.getElementById("wall"), cell = canvas.width / 64;
    const pixel = canvas.getContext("2d").getImageData((x + .5) * cell, (y + .5) * cell, 1, 1);
    return pixel.data[0] > 120;
}"""


@pytest.fixture(scope="module")
def browser(tool):
    chromium = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        yield page
    assert not faults


def opened(phone, wall):
    phone.goto(wall.link)
    expect(phone.get_by_label("Pause", exact=True)).to_be_enabled()
    return phone


def test_a_tap_stamps_there_and_shows(phone, wall):
    page = opened(phone, wall)
    page.get_by_label("A tap stamps").select_option("block")
    wall.until(stamp="block")
    cell = page.locator("#wall").bounding_box()["width"] / 64
    page.locator("#wall").tap(position={"x": 10.5 * cell, "y": 5.5 * cell})
    page.wait_for_function(LIT, arg=[10, 5])
    assert wall.call("GET", "board.rle").endswith("\n4$9b2o$9b2o!\n")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_every_control_reaches_the_wall(phone, wall):
    page = opened(phone, wall)
    page.get_by_label("ember").tap()
    page.get_by_label("On", exact=True).tap()
    page.locator("[name=brightness]").fill("35")
    page.locator("[name=tick]").fill("0")
    page.get_by_text("Night", exact=False).first.tap()
    page.get_by_label("Dim the wall").select_option("clock")
    page.get_by_label("From").fill("21:15")
    state = wall.until(night_start="21:15")
    wanted = {"palette": "ember", "on": False, "brightness": 35, "tick": 60, "night": "clock"}
    assert state | wanted | {"paused": False} == state
    page.get_by_label("Dim the wall").select_option("sun")
    expect(page.get_by_role("status").filter(has_text="needs latitude")).to_be_visible()
    expect(page.get_by_label("Dim the wall")).to_have_value("clock")


def test_it_works_by_keyboard(phone, wall):
    page = opened(phone, wall)
    for key in ("Tab", "ArrowLeft", "Enter", "Tab", "Space"):
        page.keyboard.press(key)
    assert wall.until(on=False)["population"] > 0


def test_patterns_go_up_and_the_board_comes_down(phone, wall):
    page = opened(phone, wall)
    page.get_by_text("Patterns").tap()
    page.get_by_label("Paste").fill("3o!")
    page.get_by_text("Stamp it").tap()
    wall.until(population=3)
    Path("column.cells").write_text("O\nO\nO\n")
    page.get_by_label("Stamp a file").set_input_files("column.cells")
    wall.until(population=5)
    with page.expect_download() as download:
        page.get_by_text("Save board").tap()
    assert read_pattern(download.value.path()).cells.sum() == 5


def test_it_follows_changes_made_elsewhere_and_reconnects(phone, wall):
    page = opened(phone, wall)
    wall.call("PATCH", "state", {"palette": "fate"})
    expect(page.get_by_label("fate")).to_be_checked()
    wall.stop()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    wall.start()
    expect(page.get_by_label("Pause", exact=True)).to_be_enabled()


def test_names_stay_text(phone, start_wall, config):
    name = "<img src=x onerror=boom()>"
    folder = config(f'[palettes."{name}"]\ncolours = ["red"]').with_name("patterns")
    folder.mkdir()
    (folder / f"{name}.rle").write_text("o!")
    page = opened(phone, start_wall())
    expect(page.get_by_text(name)).to_have_count(2)
    assert page.locator("img").count() == 0


def test_without_the_token_it_says_where_to_get_one(phone, wall):
    phone.goto(wall.link.partition("#")[0])
    expect(phone.get_by_text("pi-life remote")).to_be_visible()
    expect(phone.get_by_label("Pause", exact=True)).to_be_disabled()
