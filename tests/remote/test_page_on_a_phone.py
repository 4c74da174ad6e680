"""What goes wrong on a phone: fingers, bad networks, small screens and other time zones."""

import re
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsers import (
    PANES,
    brightest_on_screen,
    click_cell,
    emptied,
    expect_live,
    expect_note,
    go_to,
    middle_of,
    opened,
    page_in,
    pick,
    press,
    type_into,
    wait_until_lit,
    wall_to_share,
)

_CONTROLS = """[...document.querySelectorAll("button, input, select, textarea, summary, #wall")]
    .filter((element) => element.checkVisibility() && element.id !== "notice-action")"""
TOO_SMALL = f"""{_CONTROLS}
    .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
    .map((element) => element.outerHTML)"""
PLACES = f"""{_CONTROLS}
    .map((element) => JSON.stringify(element.getBoundingClientRect()))"""
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll(".pane")]
    .some((element) => element.scrollWidth > element.clientWidth)"""


@pytest.fixture(scope="module")
def shared_wall(tmp_path_factory):
    with wall_to_share(tmp_path_factory.mktemp("wall")) as wall:
        yield wall


@pytest.fixture
def wall(shared_wall):
    return emptied(shared_wall)


@pytest.fixture
def chromium(browser_named):
    return browser_named("chromium")


@pytest.fixture
def phone(chromium):
    options = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
    with page_in(chromium, (360, 600), **options) as page:
        yield page


def swipe(page, element, across, down):
    box, finger = element.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2
    path = [[{"x": x + across * n / 10, "y": y + down * n / 10}] for n in range(11)]
    for kind, points in [("Start", path[0]), *(("Move", at) for at in path[1:]), ("End", [])]:
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


# ---- The link ----


def test_when_locked_it_explains_and_takes_a_pasted_link_for_good(phone, wall):
    address = wall.link.partition("#")[0]
    phone.goto(address)
    for way in ("knob down for five seconds", "pi-life remote"):
        expect(phone.get_by_text(way)).to_be_visible()
    for link, cause in ((wall.link[:-30], "not the whole"), (wall.link + "x", "another wall")):
        type_into(phone, "The link", link)
        expect(phone.get_by_role("alert").filter(has_text=cause)).to_be_visible()
    type_into(phone, "The link", f" {wall.link} ")
    expect_live(phone)
    for bookmark in (wall.link + "stale", f"{address}#pair=USED", address):
        phone.goto("about:blank")
        phone.goto(bookmark)
        expect_live(phone)
        assert phone.url == wall.link  # which is all that a new bookmark or icon would keep
    assert not phone.evaluate("isSecureContext || document.querySelector('[rel=manifest]')")


def test_a_replaced_link_is_called_dead_and_is_shown_no_more(phone, start_wall, cli):
    wall = start_wall()
    press(opened(phone, wall, "Set-up"), "Show link")
    expect(phone.locator("#invite-code svg")).to_be_in_viewport(ratio=1)
    secret = cli("remote --new-token").split("#")[1].split()[0]
    expect(phone.get_by_text("has been replaced")).to_be_visible(timeout=10_000)
    type_into(phone, "The link", secret)
    expect_live(phone)
    expect(phone.locator("#invitation")).to_be_hidden()


def test_a_page_that_was_put_away_is_brought_up_to_date(phone, wall):
    opened(phone, wall, "Sightings").locator("#guide *").first.wait_for()
    with phone.expect_request("**/diary"), phone.expect_request("**/guide"):
        phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


# ---- Undo ----


def test_a_double_tap_starts_afresh_once_and_undoes_once(phone, wall):
    wall.call("POST", "pattern?name=pulsar")
    opened(phone, wall, "Boards")
    for button, population in (("#reseed", 0), ("#undo", 48)):
        phone.locator(button).tap()
        wall.until(population=population)
        phone.touchscreen.tap(*middle_of(phone.locator(button)))
    expect_note(phone, "as it was before the fresh start")
    assert wall.call("GET", "state")["population"] == 48


def test_an_undo_never_takes_back_what_someone_else_did(phone, wall):
    click_cell(opened(phone, wall), 5, 5)
    expect(phone.locator("#notice-action")).to_be_visible()
    mine = wall.call("GET", "state")["undo_id"]
    theirs = wall.call("POST", "stamp", {"x": 40, "y": 20})
    expect(phone.locator("#notice-action")).to_be_hidden()
    assert "changed again" in wall.call("POST", f"undo?id={mine}", status=409)["error"]
    assert wall.call("GET", "state")["population"] == theirs["population"]


def test_a_run_of_rules_is_undone_as_one(phone, wall):
    opened(phone, wall, "Rules")
    for title, name in (("HighLife", "highlife"), ("Seeds", "seeds"), ("Maze", "maze")):
        pick(phone, title)
        wall.until(rule_name=name)
    expect_note(phone, "maze has filled")
    phone.locator("#notice-action").tap()
    expect_note(phone, "before the change of rule")
    assert wall.call("GET", "state")["rule_name"] == "life"


def test_a_request_that_reaches_the_wall_late_is_not_carried_out(phone, wall):
    wall.call("POST", "pattern?name=pulsar")
    with opened(phone, wall, "Boards").expect_request("**/reseed") as sent:
        press(phone, "Start afresh")
    with wall.open("GET", "/api/stream") as stream:
        clock_ms = int(next(line for line in stream if line.startswith(b"data: "))[6:])
    assert 0 < int(sent.value.headers["x-deadline"]) - clock_ms < 3500
    wall.until(population=0)
    late = wall.open("POST", "/api/undo", headers={"X-Deadline": clock_ms - 1})
    assert (late.status, wall.call("GET", "state")["population"]) == (409, 0)


# ---- Fingers and keys ----


def test_a_slide_slides_and_a_scroll_that_starts_on_a_slider_only_scrolls(phone, wall):
    swipe(phone, opened(phone, wall).locator("[name=brightness]"), -110, 0)
    before = wall.until(brightness=lambda percent: 42 < percent < 50)
    slider = phone.locator("[name=tick]")
    value = slider.input_value()
    swipe(phone, slider, 0, -200)
    phone.wait_for_function("() => light.scrollTop > 50")
    expect(slider).to_have_value(value)
    pick(phone, "Fate")  # anything sent before this has arrived with it
    after = wall.until(palette="fate")
    assert (after["tick"], after["paused"]) == (before["tick"], True)


def test_play_and_pause_share_one_place_and_move_nothing(phone, wall):
    places = opened(phone, wall).evaluate(PLACES)
    spot = middle_of(phone.get_by_role("button", name="Play"))
    for label, paused in (("Pause", False), ("Play", True)):
        phone.touchscreen.tap(*spot)
        wall.until(paused=paused)
        expect(phone.locator("#pause")).to_have_text(label)
        assert phone.evaluate(PLACES) == places


def test_a_second_tap_on_undo_or_a_tap_on_a_message_does_nothing_else(phone, wall):
    wall.call("POST", "pattern?name=pulsar")
    expect(opened(phone, wall, "Boards").locator("#earlier li").first).to_be_attached()
    places, sent = phone.evaluate(PLACES), []
    phone.on(
        "request", lambda one: one.method != "GET" and sent.append(re.split("[/?]", one.url)[4])
    )
    press(phone, "Start afresh")
    expect(phone.locator("#notice-action")).to_be_visible()
    for spot in (
        middle_of(phone.locator("#note")),
        *[middle_of(phone.locator("#notice-action"))] * 2,
    ):
        phone.touchscreen.tap(*spot)
    expect_note(phone, "Undone")
    assert phone.evaluate(PLACES)[:12] == places[:12]
    assert sent == ["reseed", "undo"]
    assert wall.call("GET", "state")["population"] == 48


def test_corner_cells_can_be_tapped(phone, wall):
    opened(phone, wall)
    for x, y in ((0, 0), (63, 31)):
        with phone.expect_request("**/stamp") as sent:
            click_cell(phone, x, y)
        assert sent.value.post_data_json == {"x": x, "y": y}


def test_the_keyboard_aim_is_explained_and_can_go_fast_and_undo_keeps_the_focus(chromium, wall):
    with page_in(chromium, (390, 400)) as page:
        opened(page, wall).keyboard.press("Tab")
        expect(page.get_by_text("Arrow keys aim")).to_be_in_viewport()
        for key in ("Shift+ArrowLeft", "ArrowUp"):
            page.keyboard.press(key)
        expect(page.locator("#wall")).to_be_in_viewport(ratio=1)
        with page.expect_request("**/stamp") as sent:
            page.keyboard.press("Enter")
        assert sent.value.post_data_json == {"x": 24, "y": 15}
        page.get_by_role("button", name="Undo").press("Enter")
        expect_note(page, "Undone")
        expect(page.locator("#note")).to_be_focused()


# ---- A wall that does not answer ----


def test_a_stalled_request_is_told_and_nothing_fires_later(phone, wall):
    stalled = []
    phone.clock.install()
    opened(phone, wall).route("**/api/state", lambda route: stalled.append(route))
    phone.get_by_label("Power").click()
    press(phone, "Play")
    pick(phone, "Ember")
    phone.clock.fast_forward(3600)
    expect(phone.get_by_text("The wall did not answer")).to_be_in_viewport()
    expect(phone.get_by_label("Mist")).to_be_checked()
    assert len(stalled) == 1
    with phone.expect_request("**/api/state") as sent:
        pick(phone, "Fate")
    assert sent.value.post_data_json == {"palette": "fate"}


def test_a_silent_or_stopped_wall_is_greyed_out_and_says_so_until_it_is_back(phone, start_wall):
    wall = start_wall()
    phone.clock.install()
    opened(phone, wall)
    wall.process.send_signal(signal.SIGSTOP)
    try:
        phone.clock.fast_forward(9000)
        expect_note(phone, "Reconnecting")
    finally:
        wall.process.send_signal(signal.SIGCONT)
    phone.clock.fast_forward(1500)
    expect_live(phone)
    wall.stop()
    expect(phone.locator("#pause")).to_be_disabled()
    click_cell(phone, 5, 5)
    expect(phone.get_by_text("Reconnecting")).to_be_in_viewport()
    expect(phone.locator("#frame")).to_have_css("opacity", "0.35")
    wall.start()
    expect_live(phone)
    expect_note(phone, "Tap the picture")


# ---- Screens ----


def test_the_whole_wall_and_the_controls_are_in_view(chromium, wall, start_wall):
    upright = start_wall("--led-pixel-mapper Rotate:90")
    with page_in(chromium) as page:
        for shown in (wall, upright):
            opened(page, shown)
            for width, height in ((1280, 720), (844, 390), (568, 320), (320, 568)):
                page.set_viewport_size({"width": width, "height": height})
                for selector in ("#wall", "#note", "#pause", "[name=brightness]", "#tabs"):
                    expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_odd_names_and_forced_colours_leave_it_usable_at_320_pixels(chromium, start_wall, config):
    name = "<img src=x onerror=boom()>"
    palettes = "".join(f'[palettes."{one}"]\ncolours = ["red"]\n' for one in (name, "w" * 40))
    folder = config(palettes).with_name("patterns")
    folder.mkdir()
    (folder / f"{name}.rle").write_text("o!")
    wall = start_wall("--palette mist")
    wall.call("PATCH", "state", {"night": "clock"})
    wall.call("POST", "pattern?name=glider")
    wall.call("POST", "reseed")
    with page_in(chromium, (320, 640), forced_colors="active") as page:
        slider = opened(page, wall).locator("[name=brightness]")
        full = slider.screenshot()
        slider.fill("20")
        slider.blur()
        assert slider.screenshot() != full
        chosen, other = (page.locator(f"[value={one}] + span") for one in ("mist", "fate"))
        colour = "(element) => getComputedStyle(element).backgroundColor"
        assert chosen.evaluate(colour) != other.evaluate(colour)
        swatch = page.locator(f"[value={'w' * 40}] + span .swatch")
        expect(swatch).to_have_css("background-image", re.compile(r"rgb\(255, 0, 0\)"))
        loaded = {"Sightings": ".tiles *", "Patterns": ".tiles *", "Boards": "li"}
        for pane in PANES:
            shown = go_to(page, pane).locator(".pane:visible")
            expect(shown.locator(loaded.get(pane, "*")).first).to_be_attached()
            assert page.evaluate(TOO_SMALL) == []
            assert not page.evaluate(TOO_WIDE), pane
        press(go_to(page, "Patterns"), "Watch alone")
        expect(page.get_by_text(name)).to_have_count(4)
        assert page.locator("main img").count() == 0


def test_a_wall_that_is_off_says_so_and_takes_no_stamp(phone, wall):
    opened(phone, wall).get_by_label("Power").tap()
    expect(phone.locator("#veil")).to_have_text("Off")
    expect(phone.get_by_label("Power")).not_to_be_checked()
    click_cell(phone, 5, 5)
    expect_note(phone, "The wall is off.")
    go_to(phone, "Patterns")
    for name in ("Add to the wall", "Watch alone", "Turn on"):
        press(phone, name)
    assert wall.until(on=True)["population"] == 0


def test_a_dimmer_wall_looks_dimmer_and_is_still_readable(phone, wall):
    wall.call("POST", "pattern?name=block&x=10&y=5")
    seen = []
    for percent in (100, 31, 21, 10):
        wall.call("PATCH", "state", {"brightness": percent})
        phone.goto("about:blank")  # a new viewer's first frame is not in a fade
        wait_until_lit(opened(phone, wall), 10, 5, red=20)
        seen.append(brightest_on_screen(phone))
    assert seen == sorted(set(seen), reverse=True)
    assert seen[-1] > 70


# ---- The night ----


def test_a_place_is_taken_as_people_write_it_and_may_come_after_the_sun(phone, wall):
    pick(opened(phone, wall, "Night"), "By the sun")
    for typed, shown, latitude, longitude in (
        ("40.7 N 74.0 W", "40.7 N, 74 W", 40.7, -74),
        ("52,5 13,4", "52.5 N, 13.4 E", 52.5, 13.4),
        ("33°30′S,  151.2e", "33.5 S, 151.2 E", -33.5, 151.2),  # noqa: RUF001
        ("48 51 N 2 21 E", "48.85 N, 2.35 E", 48.85, 2.35),
        ("52 13", "52 N, 13 E", 52, 13),
        ("(48.85, 2.35)", "48.85 N, 2.35 E", 48.85, 2.35),
        ("51°30′26″N 0°7′39″W", "51.5072 N, 0.1275 W", 51.5072, -0.1275),  # noqa: RUF001
    ):
        type_into(phone, "Where the wall is", typed)
        wall.until(night="sun", latitude=latitude, longitude=longitude)
        expect(phone.locator("#place")).to_have_value(shown)
    wall.call("PATCH", "state", {"latitude": -33.912345678})
    expect(phone.locator("#place")).to_have_value("33.9123 S, 0.1275 W")


def test_a_doubtful_place_gets_a_message_that_stays(phone, wall):
    pick(opened(phone, wall, "Night"), "By the sun")
    for percent, typed, cause in (
        (1, "1-2 3", "“1-2 3” is not a place"),
        (2, "52,5", "Give its latitude and longitude"),
        (3, "74.0 W, 40.7 N", "Are the two swapped?"),
        (4, "151.2, -33.9", "Are the two swapped?"),
        (6, "48.85, 200", "The longitude goes"),
        (7, "48°99'N 2°21'E", "up to 59"),
        (5, "74 S, 40.7 E", "far from the wall's time zone, EST"),
    ):
        type_into(phone, "Where the wall is", typed)
        wall.call("PATCH", "state", {"night_brightness": percent})
        expect(phone.locator("#night_brightness-text")).to_have_text(f"{percent}%")
        expect(phone.locator("#place-problem")).to_contain_text(cause)
        expect(phone.locator("#place-problem")).to_be_in_viewport(ratio=0.99)
        expect(phone.locator("#place")).to_have_value(typed)


def test_the_night_is_told_in_the_walls_own_time(chromium, wall):
    hour = int(wall.call("GET", "night")["time"][:2])
    start, fading, end = (f"{(hour + 5) % 24:02}:{minute}" for minute in (30, 10, 55))
    wall.call("PATCH", "state", {"night": "clock", "night_start": start, "night_end": end})
    with page_in(chromium, timezone_id="Asia/Tokyo") as page:
        opened(page, wall, "Night")
        expect(page.locator("#clock")).to_contain_text(f"(EST). It next starts to dim at {fading}.")
        wall.call("PATCH", "state", {"night": "always", "night_brightness": 0})
        expect(page.get_by_text("Tap to wake it")).to_be_visible()
        click_cell(page, 5, 5)
        state = wall.until(awake_until=bool)
        expect(page.locator("#clock")).to_contain_text(f"woken, until {state['awake_until']}")
    assert state["population"] == 0


# ---- Words ----


def test_an_offer_is_withdrawn_when_the_board_changes(phone, wall):
    opened(phone, wall, "Patterns").get_by_label("Paste").fill(" xs4_33\n")
    press(phone, "Add it")
    expect(phone.locator("#notice-action")).to_be_visible()
    wall.call("POST", "reseed")
    expect(phone.locator("#notice-action")).to_be_hidden()


def test_speeds_and_messages_are_in_an_owners_words(phone, wall):
    opened(phone, wall)
    for tick, text in ((0.972, "a step every second"), (0.4, "2.5 steps a"), (0.315, "3.2 steps")):
        wall.call("PATCH", "state", {"tick": tick, "night": "clock"})
        expect(phone.locator("#tick-text")).to_contain_text(text)
    go_to(phone, "Night").get_by_label("From", exact=True).fill("")
    expect_note(phone, "The night needs both of its times.")
    go_to(phone, "Patterns")
    for name, content in (("holiday.jpg", b"\xff\xd8\xff\0"), ("huge.rle", b"o" * 300_000)):
        Path(name).write_bytes(content)
        phone.locator("#upload").set_input_files(name)
        press(phone, "Add it")
        expect_note(phone, name)
