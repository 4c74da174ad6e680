from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.displays.leds import pygame
from pi_life.remote.views import state_of
from pi_life.wall.commands import Stamp, Step
from pi_life_simulator.placing import fitted
from support import Rig, cropped


class Desk(Rig):
    """A rig with the real window, on SDL's dummy screen."""

    def __init__(self, **flags):
        Desk.latest = self
        super().__init__(
            display="window", **{"density": 0, "gardener": False, "cell_size": 10} | flags
        )
        self.window = self.display
        self.wait(0.5)

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))
        return self.wait(0.05)

    def drop(self, file):
        self.post(pygame.DROPFILE, file=file)
        if self.window._dropped:
            self.window._dropped.exception()  # waits until it is read
        return self.wait(0.05)

    def key(self, key, scancode=0):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(kind, key=key, scancode=scancode)
        return self

    def hover(self, x, y):
        return self.post(pygame.MOUSEMOTION, pos=(x - 1, y)).post(pygame.MOUSEMOTION, pos=(x, y))

    def at(self, part):
        screen = self.window._screen
        x, y = screen.chrome._parts(screen.surface.width)[part].center
        return x, y + screen.chrome.bar(screen.surface).top

    def click_on(self, part, drag=0, seconds=0):
        x, y = self.at(part)
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(x, y)).wait(seconds)
        self.post(pygame.MOUSEMOTION, pos=(x + drag, y))
        return self.post(pygame.MOUSEBUTTONUP, button=1, pos=(x + drag, y)).wait(0.2)

    def pixels(self):
        return pygame.surfarray.array3d(self.window._screen.surface).swapaxes(0, 1)


@pytest.fixture(autouse=True)
def dummy_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(Desk, "latest", None, raising=False)
    yield
    if Desk.latest:
        Desk.latest.stop()


def test_the_wheel_and_keys_work_the_knob_and_the_pad():
    desk = Desk()
    assert desk.post(pygame.MOUSEWHEEL, y=2).key(pygame.K_DOWN)["tick"] == 1.91
    assert desk.key(pygame.K_SPACE).board.population in (3, 4, 5)
    assert not desk.post(pygame.KEYDOWN, key=pygame.K_RETURN, scancode=0).wait(1.1)["on"]


def test_hovering_stamps_there_and_it_shows_as_a_round_led():
    desk = Desk(palette="mist", stamp="block").hover(205, 105).wait(4)
    assert np.argwhere(desk.board.cells).tolist() == [[9, 19], [9, 20], [10, 19], [10, 20]]
    led = desk.pixels()[100:110, 200:210, 0]
    assert led[5, 5] > 140 > 50 > led[0, 0]
    assert desk.key(pygame.K_m).hover(405, 105).board.population == 4


def test_the_mouse_turns_clicks_and_holds_the_knob_and_touches_the_pad():
    desk = Desk()
    assert desk.click_on("knob", drag=30)["tick"] < 1.3
    assert desk.window._status.knob == "Knob: speed"
    assert desk.click_on("knob").window._status.knob == "Knob: brightness"
    assert desk.click_on("knob", drag=-40)["brightness"] == 80
    assert desk.wait(11).window._status.knob == "Knob: speed"
    assert desk.click_on("pad").board.population in (3, 4, 5)
    assert not desk.click_on("knob", seconds=1.1)["on"]


@pytest.mark.parametrize("way", ["the button", "the key"])
def test_a_bloom_is_started_and_named_in_the_pages_words(way):
    desk = Desk()
    desk.click_on("bloom") if way == "the button" else desk.key(pygame.K_b)
    words, status = state_of(desk.wall.snapshot())["words"], desk.window._status
    assert status.title == words["phase_title"] == "In bloom"
    assert status.line in [words["phase_text"], *(news["line"] for news in words["news"])]


def test_the_line_tells_of_a_rare_object_before_it_comes_and_while_it_is_here():
    desk = Desk().send(Stamp((16, 12), np.array([[1] * 5 + [0] + [1] * 5], bool))).wait(1)
    assert desk.window._status.line == "Coming in about 1 minute: Pulsar, at the left."
    desk.send(*[Step()] * 50)
    assert desk.window._status.line == "Here now: Pulsar, at the left."


def test_the_bar_fades_from_a_fitted_window_until_the_mouse_moves():
    desk = Desk(fit=True, size="64x32", look="squares").wait(3)
    assert not desk.pixels().any()
    assert desk.hover(*desk.at("pad")).pixels()[-100:].all()


@pytest.mark.parametrize("letter", "зπפ")
def test_the_letter_keys_work_on_other_alphabets(letter):
    assert Desk().key(ord(letter), pygame.KSCAN_P)["paused"]


def test_a_window_that_comes_under_a_resting_pointer_stamps_nothing_however_late():
    desk = Desk().wait(5).post(pygame.MOUSEMOTION, pos=(205, 105))
    desk.post(pygame.MOUSEMOTION, pos=(205, 105)).post(pygame.WINDOWMOVED).wait(5)
    assert not desk.post(pygame.MOUSEMOTION, pos=(100, 50)).board.population


def test_full_screen_is_on_the_monitor_that_the_window_is_on(monkeypatch, cli):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1920, 1080), (800, 600)])
    assert "--monitor: give a number up to 2" in cli("run --monitor 3", status=2)
    screen = Desk().post(pygame.WINDOWDISPLAYCHANGED, display_index=1).window._screen
    with monkeypatch.context() as patch:
        patch.setattr(screen, "window", window := mock.Mock())
        screen.toggle_fullscreen()
    assert (window.size, window.position[0]) == ((800, 600), pygame.WINDOWPOS_CENTERED | 1)


def test_the_slider_runs_from_paused_to_fastest():
    desk = Desk()
    assert desk.click_on("slider", drag=300)["tick"] == 1 / 60
    assert desk.click_on("slider", drag=-300)["paused"]
    assert not desk.board.population


def test_an_ordinary_window_lets_the_screen_blank_and_returns_to_its_place(monkeypatch):
    monkeypatch.delenv("SDL_VIDEO_ALLOW_SCREENSAVER", raising=False)
    pygame.display.quit()
    with monkeypatch.context() as patch:
        patch.setattr(pygame.display, "set_allow_screensaver", None)  # too late, on X11
        desk = Desk()
    assert pygame.display.get_allow_screensaver()
    window = desk.window._screen.window
    window.position = 70, 50
    desk.key(pygame.K_f)
    assert not pygame.display.get_allow_screensaver()
    desk.key(pygame.K_f)
    assert (window.position, pygame.display.get_allow_screensaver()) == ((70, 50), True)


def test_it_opens_at_a_fair_size_on_a_4k_screen(monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(3840, 2160)])
    Desk.latest = Rig(display="window")
    assert Desk.latest.display._screen.window.size[0] == 2048


def test_the_help_comes_and_goes():
    desk = Desk()
    plain = desk.pixels()
    assert not np.array_equal(desk.key(pygame.K_h).pixels(), plain)
    assert np.array_equal(desk.key(pygame.K_ESCAPE).pixels(), plain)


def test_a_dropped_file_is_shown_and_a_bad_one_stays_off_the_art():
    Path("row.rle").write_text("7o!")
    desk = Desk(paused=True).drop("row.rle")
    assert cropped(desk.board.cells).shape == (1, 7)
    assert desk.wall.snapshot().showing == "row"
    art = desk.wait(3).pixels()
    assert np.array_equal(desk.drop("gone.rle").pixels(), art)
    assert "gone.rle: No such file" in desk.window._screen.window.title
    assert desk.key(pygame.K_ESCAPE).board.population == 0


def test_hovering_spares_a_paused_board_and_a_shown_pattern():
    Path("row.rle").write_text("3o!")
    desk = Desk(paused=True)
    assert desk.hover(205, 105).board.population == 0
    desk.key(pygame.K_p).drop("row.rle")
    assert desk.hover(105, 105).board.population == 3


def test_keys_step_and_undo_and_the_bar_counts():
    desk = Desk(density=0.3, paused=True)
    cells, bar = desk.board.cells, desk.pixels()[-120:]
    assert np.array_equal(desk.key(pygame.K_r).key(pygame.K_z).board.cells, cells)
    assert desk.key(pygame.K_n).wait(9).board.generation == 1
    assert not np.array_equal(desk.pixels()[-120:], bar)


def test_a_fitted_board_follows_the_window_and_keeps_its_cells():
    desk = Desk(fit=True, size="64x32", density=0.3, paused=True)
    before = desk.board.cells
    desk.window._screen.window.size = 900, 500
    after = desk.wait(0.5).board.cells
    assert after.shape == (50, 90)
    assert np.array_equal(after[:32, :64], before)
    assert after[32:].any()
    desk.window._screen.window.size = 360, 180
    assert desk.wait(0.5).click(4).frame.shape == (18, 36, 3)  # the cursor has moved in
    desk.window._screen.window.size = 900, 500
    assert np.array_equal(desk.wait(0.5).board.cells, after)


@given(st.integers(20, 3840), st.integers(20, 2160))
def test_fit_covers_about_as_much_as_any_cell_size_would(width, height):
    rows, columns = fitted((width, height), None)
    covered = {cell: (width // cell) * (height // cell) * cell**2 for cell in range(4, 21)}
    (cell, *_) = (c for c in reversed(covered) if (rows, columns) == (height // c, width // c))
    assert covered[cell] >= 0.98 * max(covered.values())


def test_fit_does_not_leap_from_large_cells_to_tiny_ones():
    assert fitted((1920, 1080), None) == (54, 96)
    assert all(fitted((width, 640), None)[1] < width / 9 for width in range(900, 1100))


def test_punctuation_in_a_letters_place_is_not_that_letter():
    desk = Desk().key(pygame.K_SPACE)
    assert desk.key(pygame.K_SEMICOLON, pygame.KSCAN_Z).board.population  # as on Dvorak
