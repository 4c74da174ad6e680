from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_life.displays.leds import pygame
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

    def key(self, key):
        return self.post(pygame.KEYDOWN, key=key).post(pygame.KEYUP, key=key)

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
    assert not desk.post(pygame.KEYDOWN, key=pygame.K_RETURN).wait(1.1)["on"]


def test_hovering_stamps_there_and_it_shows_as_a_round_led():
    desk = Desk(palette="mist", stamp="block").post(pygame.MOUSEMOTION, pos=(205, 105)).wait(4)
    assert np.argwhere(desk.board.cells).tolist() == [[9, 19], [9, 20], [10, 19], [10, 20]]
    led = desk.pixels()[100:110, 200:210, 0]
    assert led[5, 5] > 140 > 50 > led[0, 0]
    assert desk.key(pygame.K_m).post(pygame.MOUSEMOTION, pos=(405, 105)).board.population == 4


def test_the_slider_runs_from_paused_to_fastest():
    desk = Desk().post(pygame.MOUSEBUTTONDOWN, button=1, pos=(320, 342))
    assert desk.post(pygame.MOUSEMOTION, pos=(639, 200))["tick"] == 1 / 60
    assert desk.post(pygame.MOUSEMOTION, pos=(0, 342))["paused"]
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
    assert desk.post(pygame.MOUSEMOTION, pos=(205, 105)).board.population == 0
    desk.key(pygame.K_p).drop("row.rle")
    assert desk.post(pygame.MOUSEMOTION, pos=(105, 105)).board.population == 3


def test_keys_step_and_undo_and_the_bar_counts():
    desk = Desk(density=0.3, paused=True)
    cells, bar = desk.board.cells, desk.pixels()[-20:]
    assert np.array_equal(desk.key(pygame.K_r).key(pygame.K_z).board.cells, cells)
    assert desk.key(pygame.K_n).wait(9).board.generation == 1
    assert not np.array_equal(desk.pixels()[-20:], bar)


def test_a_fitted_board_follows_the_window_and_keeps_its_cells():
    desk = Desk(fit=True, size="64x32", density=0.3, paused=True)
    before = desk.board.cells
    desk.window._screen.window.size = 900, 500
    after = desk.wait(0.5).board.cells
    assert after.shape == (50, 90)
    assert np.array_equal(after[:32, :64], before)
    assert after[32:].any()
    desk.window._screen.window.size = 360, 100
    assert desk.wait(0.5).click(4).frame.shape == (10, 36, 3)  # the cursor has moved in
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
