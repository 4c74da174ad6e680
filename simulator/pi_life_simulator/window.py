"""Show the wall in a desktop window, and turn mouse and key events into commands."""

import logging
import math
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from pi_life.controls import speed
from pi_life.displays.curve import SCREEN
from pi_life.displays.leds import pygame
from pi_life.grid import Frame, Place, Shape
from pi_life.patterns.pattern import PatternError
from pi_life.patterns.reader import read_file
from pi_life.settings.forms import Colour
from pi_life.settings.model import Settings
from pi_life.wall.commands import (
    Change,
    Quit,
    Reseed,
    Resize,
    Return,
    Send,
    Show,
    Stamp,
    Step,
    Undo,
)
from pi_life.wall.wall import Snapshot
from pi_life_simulator.chrome import Part, Status
from pi_life_simulator.mock_controls import MockControls
from pi_life_simulator.placing import fitted
from pi_life_simulator.screen import Screen

_POLL_SECONDS = 0.01  # between looks at the mouse and keys
_BAR_SECONDS = 2.5
_SETTLE_SECONDS = 0.3  # for a window that is still being dragged to size
_PIXELS_A_DETENT = 10
_HOVER_SECONDS, _HOVER_CELLS = 0.1, 4  # between the stamps of a moving pointer
_FIRST_OF_OTHER_ALPHABETS = 0x370  # in Unicode, where Greek follows Latin
_TURNS = {
    **dict.fromkeys((pygame.K_UP, pygame.K_RIGHT, pygame.K_PLUS, pygame.K_EQUALS), 1),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_LEFT, pygame.K_MINUS), -1),
}

log = logging.getLogger(__name__)


class Window:
    has_knob = True
    curve = SCREEN
    frame_rate = 64.0  # a little over 60, since each wait runs a little over

    def __init__(self, settings: Settings, shape: Shape, send: Send, title: str) -> None:
        self._screen = Screen(settings.display, shape, sized=settings.life.size is not None)
        self._controls, self._send = MockControls(send), send
        self._display, self._edges = settings.display, settings.life.edges
        self._dropped: Future[Show] | None = None
        self._wall: Snapshot | None = None
        self._status, self._bar_shows = Status(), True
        self._drawn_bar: pygame.Surface | None = None
        self.shape = self._fitted() if settings.display.fit else shape
        self._shown = np.zeros((*self.shape, 3), np.uint8), (0, 0, 0)
        self._helping = False
        self._dragged: Part | None = None
        self._dragged_pixels = 0
        self._pointer: tuple[int, int] | None = None  # until it has been seen in the window
        self._hover_stamps = True
        self._hovering: Place | None = None
        self._hovered: Place | None = None
        self._hover_from, self._bar_until, self._settled_at = 0.0, _BAR_SECONDS, _SETTLE_SECONDS
        self._held: set[int] = set()
        self._drawn: tuple[object, ...] = ()
        self._title = self._screen.window.title = title
        pygame.key.set_repeat(350, 60)

    def show(self, frame: Frame, background: Colour) -> None:
        self._shown = frame, background
        pygame.mouse.set_visible(self._bar_shows)
        self._drawn_bar = self._bar()
        self._screen.draw(frame, background, self._drawn_bar, self._helping)
        self._drawn = self._chrome_state()

    def attend(self, wall: Snapshot, now: float) -> float:
        before, self._wall, self._edges = self._wall, wall, wall.own_world.edges
        if before is None or _shown_of(before) != _shown_of(wall):
            self._status = Status.of(wall)
        self._show_any_drop()
        for event in pygame.event.get():
            self._handle(event, wall, now)
        if wall.showing or wall.settings.life.paused:  # someone is looking closely
            self._hovering = None
        if self._hovering and now >= self._hover_from:
            self._send(Stamp(self._hovering))
            self._hovered, self._hovering = self._hovering, None
            self._hover_from = now + _HOVER_SECONDS
        settled = self._display.fit and now > self._settled_at
        if settled and (shape := self._fitted()) != self.shape:
            self.shape = shape
            self._send(Resize(shape))

        is_in_use = self._dragged or now < self._bar_until
        self._bar_shows = not self._screen.bar_floats or bool(is_in_use)
        if self._chrome_state() != self._drawn:
            self.show(*self._shown)
        elif (bar := self._bar()) and bar is not self._drawn_bar:
            self._drawn_bar = bar
            self._screen.redraw_bar(bar)
        return now + _POLL_SECONDS

    def close(self) -> None:
        self._controls.close()
        self._screen.window.destroy()
        pygame.quit()

    def _bar(self) -> pygame.Surface | None:
        if not self._bar_shows:
            return None
        screen = self._screen
        return screen.chrome.picture(screen.surface.width, self._status, self._controls.hand)

    def _chrome_state(self) -> tuple[object, ...]:
        look, size = self._screen.look, self._screen.surface.get_size()
        return self._bar_shows, self._helping, look, size

    def _fitted(self) -> Shape:
        return fitted(self._screen.surface.get_size(), self._display.cell_size)

    def _handle(self, event: pygame.event.Event, wall: Snapshot, now: float) -> None:
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self._send(Quit())
            case pygame.KEYDOWN | pygame.KEYUP:
                self._key(_latin_key(event), event.type == pygame.KEYDOWN, wall)
            case pygame.MOUSEWHEEL:
                self._controls.turn(event.y)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._button(event.button, event.pos, event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.MOUSEMOTION:
                # A window that opens or moves under a resting pointer is sent a motion too.
                before, self._pointer = self._pointer, event.pos
                if before and before != event.pos:
                    self._bar_until = now + _BAR_SECONDS
                    self._motion(before, event.pos)
            case pygame.DROPFILE:
                self._drop(event.file)
            case pygame.WINDOWSIZECHANGED | pygame.WINDOWMOVED | pygame.WINDOWLEAVE:
                self._settled_at, self._hovering, self._pointer = now + _SETTLE_SECONDS, None, None
                self._controls.hand = self._controls.hand._replace(over=None)
            case pygame.WINDOWDISPLAYCHANGED:
                self._screen.monitor = event.display_index
            case pygame.WINDOWEXPOSED:
                self._drawn = ()

    def _key(self, key: int, down: bool, wall: Snapshot) -> None:
        repeated = key in self._held
        self._held = self._held | {key} if down else self._held - {key}
        if key == pygame.K_SPACE:
            self._controls.press("pad", down)
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._controls.press("knob", down)
        elif down and key in _TURNS:
            self._controls.turn(_TURNS[key])
        elif down and key in (pygame.K_n, pygame.K_PERIOD):
            self._send(Step())
        elif down and not repeated:
            self._shortcut(key, wall)

    def _shortcut(self, key: int, wall: Snapshot) -> None:
        match key:
            case pygame.K_ESCAPE if self._helping:
                self._helping = False
            case pygame.K_ESCAPE if wall.showing:
                self._send(Return())
            case pygame.K_z:
                self._send(Undo())
            case pygame.K_q | pygame.K_ESCAPE:
                self._send(Quit())
            case pygame.K_h | pygame.K_F1 | pygame.K_SLASH | pygame.K_QUESTION:
                self._helping = not self._helping
            case pygame.K_f | pygame.K_F11:
                self._screen.toggle_fullscreen()
            case pygame.K_l:
                self._screen.look = "squares" if self._screen.look == "leds" else "leds"
            case pygame.K_m:
                self._hover_stamps = not self._hover_stamps
            case pygame.K_p:
                self._send(Change({"paused": not wall.settings.life.paused}))
            case pygame.K_r:
                self._send(Reseed())
            case pygame.K_b:
                self._send(Reseed(in_bloom=True))

    def _button(self, button: int, point: tuple[int, int], down: bool) -> None:
        if button in (pygame.BUTTON_RIGHT, pygame.BUTTON_MIDDLE):
            self._controls.press("knob", down)
        elif button == pygame.BUTTON_LEFT and down:
            self._click(point)
        elif button == pygame.BUTTON_LEFT and self._dragged:
            self._controls.press(self._dragged, down=False)
            self._dragged = None

    def _click(self, point: tuple[int, int]) -> None:
        self._pointer, self._dragged_pixels = point, 0
        self._dragged = self._part_at(point)
        if self._dragged:
            self._controls.press(self._dragged, down=True)
            self._motion(point, point)
        if self._dragged == "bloom":
            self._send(Reseed(in_bloom=True))
        elif place := self._place_at(point):
            self._send(Stamp(place))

    def _motion(self, start: tuple[int, int], point: tuple[int, int]) -> None:
        screen, controls = self._screen, self._controls
        controls.hand = controls.hand._replace(over=self._dragged or self._part_at(point))
        if self._dragged == "slider":
            self._send(Change(speed.at_rung(screen.chrome.rung_at(screen.surface, point[0]))))
        elif self._dragged == "knob":  # to the right, or up, is clockwise
            self._dragged_pixels += point[0] - start[0] + start[1] - point[1]
            detent_pixels = round(_PIXELS_A_DETENT * screen.chrome.scale)
            detents = int(self._dragged_pixels / detent_pixels)
            self._dragged_pixels -= detents * detent_pixels
            controls.turn(detents)
        elif self._hover_stamps and not self._dragged:
            place = self._place_at(point)
            near = place and self._hovered and math.dist(place, self._hovered) < _HOVER_CELLS
            self._hovering = None if near else place

    def _part_at(self, point: tuple[int, int]) -> Part | None:
        return self._screen.chrome.part_at(self._screen.surface, point) if self._bar_shows else None

    def _place_at(self, point: tuple[int, int]) -> Place | None:
        covered = self._helping or self._screen.chrome.bar(self._screen.surface).collidepoint(point)
        is_on = self._wall and self._wall.settings.picture.on
        return self._screen.layout.place_at(point) if is_on and not covered else None

    def _drop(self, path: str) -> None:
        """Read a pattern file dragged onto the window, in a thread so the picture keeps moving."""

        def read(shape: Shape) -> Show:
            pattern = read_file(path)
            return Show(pattern.name, pattern.bare_world(shape, self._edges))

        self._dropped = ThreadPoolExecutor(1).submit(read, self._screen.layout.shape)

    def _show_any_drop(self) -> None:
        if self._dropped and self._dropped.done():
            dropped, self._dropped = self._dropped, None
            try:
                self._send(dropped.result())
                self._screen.window.title = self._title
            except PatternError as error:
                log.warning("%s", error)
                self._screen.window.title = f"{self._title}: {error}"  # keep text off the picture


def _shown_of(wall: Snapshot) -> tuple[object, ...]:
    """Return the values that, when they change, mean the control bar's text must be redrawn."""
    return wall.world, wall.settings, wall.knob_mode, len(wall.notable)


def _latin_key(event: pygame.event.Event) -> int:
    """Return the key pressed, or its Latin equivalent on a Russian, Greek or Hebrew keyboard."""
    is_in_a_letters_place = pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z
    if is_in_a_letters_place and not 0 < event.key < _FIRST_OF_OTHER_ALPHABETS:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)
