"""What goes wrong on a phone: fingers, bad networks, small screens and other time zones."""

import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsers import click_cell, opened, page_in, press, type_into, wait_until_lit
from pi_life import read_pattern

TOO_SMALL = """() => [...document.querySelectorAll("button, input, select, textarea, summary")]
    .filter((element) => element.checkVisibility())
    .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
    .map((element) => element.outerHTML)"""
FOLDS = ("Sightings", "Patterns", "Night", "Undo", "Rule")


@pytest.fixture
def chromium(browser_named):
    return browser_named("chromium")


@pytest.fixture
def phone(chromium):
    with page_in(chromium, (390, 600), has_touch=True, is_mobile=True) as page:
        yield page


def swipe(page, element, across, down):
    box, finger = element.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2
    path = [[{"x": x + across * n / 10, "y": y + down * n / 10}] for n in range(11)]
    for kind, points in [("Start", path[0]), *(("Move", at) for at in path[1:]), ("End", [])]:
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


# ---- The link ----


def test_when_locked_it_explains_and_takes_a_pasted_link(phone, wall):
    phone.goto(wall.link.partition("#")[0])
    expect(phone.get_by_text("pi-life remote")).to_be_visible()
    for link, cause in ((wall.link[:-30], "not the whole"), (wall.link + "x", "another wall")):
        phone.get_by_label("The link").fill(link)
        press(phone, "Open the wall")
        expect(phone.get_by_role("alert").filter(has_text=cause)).to_be_visible()
    phone.get_by_label("The link").fill(f" {wall.link} ")
    press(phone, "Open the wall")
    expect(phone.get_by_label("Pause", exact=True)).to_be_enabled()


def test_a_stale_bookmark_does_not_cost_the_token_that_works(phone, wall):
    opened(phone, wall).goto("about:blank")
    phone.goto(wall.link + "stale")
    expect(phone.get_by_label("Pause", exact=True)).to_be_enabled()


# ---- Fingers and keys ----


def test_a_scroll_that_starts_on_a_slider_only_scrolls(phone, wall):
    before = wall.call("GET", "state")
    slider = opened(phone, wall).locator("[name=tick]")
    value = slider.input_value()
    swipe(phone, slider, 0, -200)
    phone.wait_for_function("scrollY > 50")
    expect(slider).to_have_value(value)
    phone.get_by_label("fate").check()  # anything sent before this has arrived with it
    assert wall.until(palette="fate") == before | {"palette": "fate"}


def test_a_slide_slides(phone, wall):
    swipe(phone, opened(phone, wall).locator("[name=brightness]"), -110, 0)
    assert wall.until(brightness=lambda percent: 45 < percent < 55)


def test_every_target_is_44_pixels(phone, wall):
    wall.call("PATCH", "state", {"night": "clock"})
    wall.call("POST", "pattern?name=glider")
    wall.call("POST", "reseed")
    press(opened(phone, wall, *FOLDS), "glider")
    expect(phone.get_by_text("Restore", exact=True)).to_be_visible()
    assert phone.evaluate(TOO_SMALL) == []


@pytest.mark.parametrize(("x", "y"), [(0, 0), (63, 31)])
def test_corner_cells_can_be_tapped(phone, wall, x, y):
    with opened(phone, wall).expect_request("**/stamp") as sent:
        click_cell(phone, x, y)
    assert sent.value.post_data_json == {"x": x, "y": y}


def test_the_keyboard_aim_is_explained_stays_in_view_and_can_go_fast(chromium, wall):
    with page_in(chromium, (390, 400)) as page:
        opened(page, wall).keyboard.press("Tab")
        expect(page.get_by_text("Arrow keys aim")).to_be_visible()
        page.evaluate("scrollTo(0, 400)")
        for key in ("Shift+ArrowLeft", "ArrowUp"):
            page.keyboard.press(key)
        expect(page.locator("#wall")).to_be_in_viewport(ratio=1)
        with page.expect_request("**/stamp") as sent:
            page.keyboard.press("Enter")
    assert sent.value.post_data_json == {"x": 24, "y": 15}


def test_the_board_comes_down_as_a_file(phone, wall):
    wall.call("POST", "pattern?name=pulsar")
    opened(phone, wall, "Undo")
    with phone.expect_download() as download:
        press(phone, "Save this board")
    assert download.value.suggested_filename == "pi-life.rle"
    assert read_pattern(download.value.path()).cells.sum() == 48


# ---- A wall that does not answer ----


def test_a_stalled_request_is_told_and_nothing_fires_later(phone, wall):
    stalled = []
    opened(phone, wall).route("**/api/state", lambda route: stalled.append(route))
    for label in ("On", "Pause", "ember"):
        phone.get_by_label(label, exact=True).click()
    expect(phone.get_by_text("The wall did not answer")).to_be_in_viewport(timeout=5000)
    expect(phone.get_by_label("mist")).to_be_checked()
    assert len(stalled) == 1
    with phone.expect_request("**/api/state") as sent:
        phone.get_by_label("fate").click()
    assert sent.value.post_data_json == {"palette": "fate"}


def test_a_stopped_wall_stays_greyed_out_and_says_so_until_it_is_back(phone, wall):
    opened(phone, wall, "Patterns")
    wall.stop()
    expect(phone.get_by_label("Pause", exact=True)).to_be_disabled()
    click_cell(phone, 5, 5)
    phone.evaluate("scrollTo(0, 900)")
    expect(phone.get_by_text("Reconnecting")).to_be_in_viewport()
    expect(phone.locator("#frame")).to_have_css("opacity", "0.35")
    wall.start()
    expect(phone.get_by_label("Pause", exact=True)).to_be_enabled()
    expect(phone.locator("#notice")).to_be_hidden()


def test_a_wall_that_falls_silent_is_noticed(phone, wall):
    phone.clock.install()
    opened(phone, wall)
    wall.process.send_signal(signal.SIGSTOP)
    try:
        phone.clock.fast_forward(9000)
        expect(phone.get_by_text("Reconnecting")).to_be_visible()
    finally:
        wall.process.send_signal(signal.SIGCONT)


# ---- Screens ----


@pytest.mark.parametrize(
    ("panel", "screen"),
    [("--led-pixel-mapper Rotate:90", (1280, 720)), ("", (844, 390)), ("", (568, 320))],
)
def test_the_whole_wall_and_the_controls_are_in_view(chromium, start_wall, panel, screen):
    with page_in(chromium, screen) as page:
        opened(page, start_wall(panel))
        for selector in ("#wall", "#reseed", "[name=brightness]"):
            expect(page.locator(selector)).to_be_in_viewport(ratio=1)


def test_a_long_name_and_forced_colours_leave_it_usable(chromium, start_wall, config):
    config(f'[palettes.{"w" * 40}]\ncolours = ["red"]')
    with page_in(chromium, (320, 640), forced_colors="active") as page:
        opened(page, start_wall(), *FOLDS)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        slider = page.locator("[name=brightness]")
        full = slider.screenshot()
        slider.fill("20")
        slider.blur()
        assert slider.screenshot() != full
        chosen, other = (page.locator(f"[value={name}] + span") for name in ("mist", "fate"))
        colour = "(element) => getComputedStyle(element).backgroundColor"
        assert chosen.evaluate(colour) != other.evaluate(colour)


def test_a_wall_that_is_off_says_so_and_takes_no_stamp(phone, wall):
    opened(phone, wall).get_by_label("On", exact=True).tap()
    expect(phone.get_by_label("Off", exact=True)).not_to_be_checked()
    expect(phone.locator("#veil")).to_have_text("Off")
    click_cell(phone, 5, 5)
    expect(phone.get_by_text("The wall is off.")).to_be_visible()
    phone.locator("summary", has_text="Patterns").tap()
    for name in ("glider", "Stamp", "Watch alone", "Turn on"):
        press(phone, name)
    assert wall.until(on=True)["population"] == 0


def test_a_dim_wall_is_still_readable(phone, wall):
    wall.call("PATCH", "state", {"brightness": 10, "stamp": "block"})
    click_cell(opened(phone, wall), 10, 5)
    wait_until_lit(phone, 10, 5, red=70)


# ---- The night ----


def by_the_sun(phone, wall, latitude, longitude):
    opened(phone, wall, "Night").get_by_label("Dim the wall").select_option("sun")
    type_into(phone, "Latitude", latitude)
    type_into(phone, "Longitude", longitude)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (("40.7 N", "74.0 W"), (40.7, -74)),
        (("52,5", "13,4"), (52.5, 13.4)),
        (("33°30′S", " 151.2e"), (-33.5, 151.2)),  # noqa: RUF001
    ],
)
def test_the_sun_may_be_picked_before_the_place(phone, wall, typed, meant):
    by_the_sun(phone, wall, *typed)
    state = wall.until(night="sun")
    assert (state["latitude"], state["longitude"]) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (("1-2", "3"), "“1-2” is not a latitude"),
        (("74.0 W", "40.7 N"), "Are the two swapped?"),
        (("151.2", "-33.9"), "Are the two swapped?"),
        (("-74", "40.7"), "far from the wall's time zone, EST"),
    ],
)
def test_a_doubtful_place_gets_a_message_that_stays(phone, start_wall, monkeypatch, typed, cause):
    monkeypatch.setenv("TZ", "EST5")
    wall = start_wall()
    by_the_sun(phone, wall, *typed)
    wall.call("PATCH", "state", {"palette": "fate"})
    expect(phone.get_by_label("fate")).to_be_checked()
    expect(phone.get_by_text(cause)).to_be_visible()
    expect(phone.get_by_label("Latitude")).to_have_value(typed[0])


def test_a_place_that_is_set_elsewhere_is_not_overwritten(phone, wall):
    by_the_sun(phone, wall, "51,5", "0.1 W")
    wall.until(night="sun")
    wall.call("PATCH", "state", {"latitude": -33.9})
    expect(phone.get_by_label("Latitude")).to_have_value("-33.9")


def test_the_night_is_told_in_the_walls_own_time(chromium, start_wall, monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    wall = start_wall()
    hour = int(wall.call("GET", "night")["time"][:2])
    start, fading, end = (f"{(hour + 5) % 24:02}:{minute}" for minute in (30, 10, 55))
    wall.call("PATCH", "state", {"night": "clock", "night_start": start, "night_end": end})
    with page_in(chromium, timezone_id="America/Lima") as page:
        opened(page, wall, "Night")
        expect(page.locator("#clock")).to_contain_text(f"(JST). It next starts to dim at {fading}.")
        wall.call("PATCH", "state", {"night": "always", "night_brightness": 0})
        expect(page.get_by_text("Tap to wake it")).to_be_visible()
        click_cell(page, 5, 5)
        state = wall.until(awake_until=bool)
        expect(page.get_by_text(f"woken until {state['awake_until']}")).to_be_visible()
    assert state["population"] == 0


# ---- Words ----


def test_an_offer_and_an_answer_are_withdrawn_when_the_board_changes(phone, wall):
    opened(phone, wall, "Patterns", "Sightings").get_by_label("Paste").fill(" xs4_33\n")
    press(phone, "Stamp it")
    press(phone, "What is that? Point at it")
    click_cell(phone, 32, 16)
    offer, answer = phone.locator("#notice-action"), phone.locator("#pointing-text")
    expect(offer).to_be_visible()
    expect(answer).to_have_text("block: a still life.")
    wall.call("POST", "reseed")
    expect(offer).to_be_hidden()
    expect(answer).to_have_text("Tap something on the wall.")


@pytest.mark.parametrize(("tick", "text"), [(0.4, "2.5 ticks a"), (0.315, "3.2 ticks a")])
def test_neighbouring_speeds_read_differently(phone, wall, tick, text):
    wall.call("PATCH", "state", {"tick": tick, "paused": False})
    expect(opened(phone, wall).locator("#tick-text")).to_contain_text(text)


def test_messages_are_in_an_owners_words(phone, wall):
    wall.call("PATCH", "state", {"night": "clock"})
    opened(phone, wall, "Night", "Patterns")
    phone.get_by_label("From").fill("")
    expect(phone.locator("#note")).to_have_text("The night needs both of its times.")
    for name, content in (("holiday.jpg", b"\xff\xd8\xff\0"), ("huge.rle", b"o" * 300_000)):
        Path(name).write_bytes(content)
        phone.locator("#upload").set_input_files(name)
        press(phone, "Stamp it")
        expect(phone.locator("#note")).to_contain_text(name)


def test_names_stay_text(phone, start_wall, config):
    name = "<img src=x onerror=boom()>"
    folder = config(f'[palettes."{name}"]\ncolours = ["red"]').with_name("patterns")
    folder.mkdir()
    (folder / f"{name}.rle").write_text("o!")
    opened(phone, start_wall(), "Patterns")
    press(phone, name)
    press(phone, "Watch alone")
    expect(phone.get_by_text(name)).to_have_count(5)
    assert phone.locator("img").count() == 0
