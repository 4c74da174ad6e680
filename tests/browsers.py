"""Browsers, for the tests of the page."""

import contextlib

from playwright.sync_api import expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_RED_OF_CELL = """([x, y]) => {
    const canvas = document.getElementById("wall"), cell = canvas.width / 64;
    return canvas.getContext("2d").getImageData((x + .5) * cell, (y + .5) * cell, 1, 1).data[0];
}"""
# Firefox would otherwise look for updates, lists and captive portals.
_FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}


def launch(playwright, name, path):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=QUIET)
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX_OFFLINE
    )


@contextlib.contextmanager
def page_in(browser, size=(390, 844), **options):
    """Fails if a script does, or if the page asks anything of anyone but the wall."""
    viewport, faults = dict(zip(("width", "height"), size, strict=True)), []
    own = ("http://127.0.0.1:", "data:", "blob:")
    with browser.new_context(viewport=viewport, **options) as context:
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
    assert not faults


def opened(page, wall, *folds):
    page.goto(wall.link)
    expect(page.get_by_label("Pause", exact=True)).to_be_enabled()
    for fold in folds:
        page.locator("summary", has_text=fold).click()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_cell(page, x, y):
    """On a board that is 64 wide."""
    cell = page.locator("#wall").bounding_box()["width"] / 64
    page.locator("#wall").click(position={"x": (x + 0.5) * cell, "y": (y + 0.5) * cell})


def wait_until_lit(page, x, y, red=120):
    page.wait_for_function(f"(cell) => ({_RED_OF_CELL})(cell) > {red}", arg=[x, y])


def type_into(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.select_text()
    field.press_sequentially(f"{text}\n")
