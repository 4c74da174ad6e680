"""Browsers, for the tests of the page."""

import contextlib
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from remotes import RunningWall

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Under a name, as on a phone, the page is an insecure context. At 127.0.0.1 it would not be.
_AT_HOME = ["--host-resolver-rules=MAP wall.test 127.0.0.1", "--no-proxy-server"]
_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # an emulated one is slower than none
_RED_OF_CELL = """([x, y]) => {
    const canvas = document.getElementById("wall"), cell = canvas.width / 64;
    return canvas.getContext("2d").getImageData((x + .5) * cell, (y + .5) * cell, 1, 1).data[0];
}"""
# Firefox would otherwise look for updates, lists and captive portals.
_FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}

_MORE = ("Patterns", "Boards", "Night", "Rules", "Set-up")
PANES = ("Wall", "Sightings", *_MORE)
_AS_NEW = {"on": True, "paused": True, "tick": 2.4, "brightness": 100, "palette": "mist"}
_AS_NEW |= {"stamp": "random", "rule": "life", "edges": "wrap", "gardener": True, "blooms": True}
_AS_NEW |= {"night": "off", "night_brightness": 30, "time_zone": None}


@contextlib.contextmanager
def wall_to_share(folder):
    """For a module's tests, since a start takes longer than most of them. It keeps EST."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CONFIGURATION_DIRECTORY", str(folder / "config"))
        patch.setenv("STATE_DIRECTORY", str(folder / "state"))
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "standin"), prepend=":")
        patch.setenv("GPIOZERO_PIN_FACTORY", "mock")
        patch.setenv("TZ", "EST5")
        patch.delenv("NOTIFY_SOCKET", raising=False)
        wall = RunningWall()
    try:
        yield wall
    finally:
        wall.stop()


def emptied(wall):
    """Its earlier boards, its guide and its diary stay."""
    wall.call("POST", "return")
    wall.call("PATCH", "state", _AS_NEW)
    wall.call("POST", "reseed")
    return wall


def launch(playwright, name, path):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=_QUIET + _AT_HOME + _NO_GPU)
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX_OFFLINE
    )


@contextlib.contextmanager
def page_in(browser, size=(390, 844), **options):
    """Fails if a script does, or if the page asks anything of anyone but the wall."""
    viewport, faults = dict(zip(("width", "height"), size, strict=True)), []
    own = ("http://127.0.0.1:", "http://wall.test:", "data:", "blob:")
    with browser.new_context(viewport=viewport, **options) as context:
        context.add_init_script("delete AbortSignal.timeout")  # as on iOS 15
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
    assert not faults, faults


def opened(page, wall, pane=None):
    is_firefox = page.context.browser.browser_type.name == "firefox"  # which looks up no names
    page.goto(wall.link.replace("wall.test", "127.0.0.1") if is_firefox else wall.link)
    expect_live(page)
    return go_to(page, pane) if pane else page


def expect_live(page):
    expect(page.locator("#pause")).to_be_enabled()


def go_to(page, pane):
    if pane in _MORE and not page.locator("#more").is_visible():
        press(page, "More")
    page.locator("nav button", has_text=pane).click()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick(page, name):
    page.get_by_role("radio", name=name).first.click()


def expect_note(page, words):
    expect(page.locator("#note")).to_contain_text(words)


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_ring(page, name, x, y):
    """About that point of a board that is 64 wide, to within a cell and a half."""
    is_there = """([name, x, y]) => {
        const ring = document.querySelector(`.mark.${name}`)?.getBoundingClientRect();
        const wall = document.getElementById("wall").getBoundingClientRect();
        const cell = wall.width / 64;
        if (!ring) return false;
        const across = (ring.x + ring.width / 2 - wall.x) / cell - x;
        return Math.hypot(across, (ring.y + ring.height / 2 - wall.y) / cell - y) < 1.5;
    }"""
    page.wait_for_function(is_there, arg=[name, x, y])


def brightest_on_screen(page):
    shot = Image.open(io.BytesIO(page.locator("#wall").screenshot(animations="disabled")))
    return np.asarray(shot.convert("L"))[8:-8, 8:-8].max()


def click_cell(page, x, y):
    """On a board that is 64 wide."""
    cell = page.locator("#wall").bounding_box()["width"] / 64
    page.locator("#wall").click(position={"x": (x + 0.5) * cell, "y": (y + 0.5) * cell})


def wait_until_lit(page, x, y, red=120):
    page.wait_for_function(f"(cell) => ({_RED_OF_CELL})(cell) > {red}", arg=[x, y])


def type_into(page, label, text):
    field = page.get_by_label(label).first
    field.fill(text)
    field.press("Enter")
