"""20 real minutes at the knob's fastest, with the page open in Chromium"""

import shutil
import time

from playwright.sync_api import sync_playwright

from benchmarks.remote import Served
from benchmarks.tools import table
from browsers import QUIET

MINUTES = 20


def main():
    with Served(f"--tick {1 / 60} --palette lineage") as wall, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, faults, memory = browser.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"http://127.0.0.1:{wall.port}/#{wall.token}")
        start = time.monotonic()
        for _ in range(MINUTES):
            page.wait_for_timeout(60_000)
            memory.append(wall.megabytes())
        generation = int(page.inner_text("#status").split()[1].replace(",", ""))
        rate = generation / (time.monotonic() - start)
    head = ["Ticks a second, as the page shows", "MB after 1 minute", "at the end", "Page errors"]
    table([*head, "Log lines"], [[rate, memory[0], memory[-1], len(faults), wall.log.count("\n")]])
