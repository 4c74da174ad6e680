"""Draw the window's help screen, and its control bar with a knob, pad, slider and button."""

import io
import math
from functools import lru_cache
from typing import Literal, NamedTuple, Self, TypeAlias

from PIL import ImageFont

from pi_life.controls import speed
from pi_life.displays.leds import pygame
from pi_life.settings.forms import Colour
from pi_life.wall import words
from pi_life.wall.wall import Snapshot

Part: TypeAlias = Literal["knob", "pad", "slider", "bloom"]

_BAR_HEIGHT = 122  # like every length here, in pixels at a scale of 1
_NARROWEST_ROW, _WIDEST_ROW = 560, 720
_DEGREES_A_DETENT = 18
_INK, _DIM, _ACCENT = (226, 228, 236), (142, 146, 162), (150, 200, 255)
_PAPER, _RAISED, _LIT = (12, 12, 16), (36, 38, 48), (58, 62, 78)
_WORDS_OF_MODE = {
    "speed": "speed",
    "brightness": "brightness",
    "palette": "colours",
    "pattern": "pattern",
    "across": "aim across",
    "down": "aim down",
    None: "locked",
}
_TIPS = {
    "knob": "Drag the knob to turn it. Click to change what it does. Hold to turn the wall off.",
    "pad": "Touch the pad to add a little life.",
}
_HELP = [
    ("Wheel, arrow keys", "Turn the knob"),
    ("Enter, right click", "Click or hold the knob"),
    ("Space", "Touch the pad"),
    ("Mouse on the wall", "Add life there. M turns hovering off or on"),
    ("B, R", "Start a bloom, or start afresh"),
    ("Z", "Undo"),
    ("P, N", "Pause, or go one step on"),
    ("Drop a file", "Watch that pattern alone, until Esc"),
    ("L, F", "Round or square lights, and full screen"),
    ("Q", "Quit"),
]


class Status(NamedTuple):
    """The text and the speed slider's position that the control bar shows."""

    title: str = ""
    line: str = ""
    knob: str = ""
    pace: str = ""
    rung: int = 0
    tally: str = ""

    @classmethod
    def of(cls, wall: Snapshot) -> Self:
        life, board, news = wall.settings.life, wall.world.board, words.news_of(wall)
        title, line = words.phase_title(wall), news[0].line if news else words.phase_text(wall)
        if wall.showing:
            line = "Press Esc to go back to the wall."
        if not wall.settings.picture.on:
            title, line = "Off", "Click the knob to turn the wall on."
        return cls(
            title,
            line,
            f"Knob: {_WORDS_OF_MODE[wall.knob_mode]}",
            "Paused" if life.paused else words.speed_text(life.tick).capitalize(),
            speed.rung_of(life.tick, life.paused),
            f"Step {board.generation:,}, {board.population:,} alive",
        )


class Hand(NamedTuple):
    """Which on-screen controls the mouse is over or pressing, and how far the knob has turned."""

    over: Part | None = None
    pressed: frozenset[Part] = frozenset()
    detents: int = 0  # the knob's total turn so far


class Chrome:
    def __init__(self, scale: float) -> None:
        self.scale, self.bar_height = scale, round(scale * _BAR_HEIGHT)
        self._font = lru_cache(_font)  # not for the whole module, since a font dies with pygame
        self._letters = lru_cache(maxsize=64)(self._rendered)
        self.picture = lru_cache(maxsize=1)(self._picture)

    def bar(self, screen: pygame.Surface) -> pygame.Rect:
        width, height = screen.get_size()
        return pygame.Rect(0, height - self.bar_height, width, self.bar_height)

    def part_at(self, screen: pygame.Surface, point: tuple[int, int]) -> Part | None:
        x, y = point[0], point[1] - self.bar(screen).top
        parts = self._parts(screen.get_width()).items()
        return next((part for part, box in parts if box.inflate(16, 8).collidepoint(x, y)), None)

    def rung_at(self, screen: pygame.Surface, x: int) -> int:
        track = self._parts(screen.get_width())["slider"]
        return round((x - track.left) / track.width * speed.TOP_RUNG)

    def draw_help(self, screen: pygame.Surface) -> None:
        px = self.scale
        sheet = _rounded((round(500 * px), round((28 * len(_HELP) + 36) * px)), 14 * px, _RAISED)
        sheet = sheet.copy()
        for line, (keys, meaning) in enumerate(_HELP):
            y = (32 + 28 * line) * px
            self._write(sheet, keys, 15 * px, _INK, midright=(156 * px, y))
            self._write(sheet, meaning, 15 * px, _DIM, midleft=(176 * px, y))
        room = pygame.Rect(0, 0, screen.get_width(), max(self.bar(screen).top, 1))
        if not room.contains(sheet.get_rect()):
            sheet = pygame.transform.smoothscale(sheet, sheet.get_rect().fit(room).size)
        screen.blit(sheet, sheet.get_rect(center=room.center))

    def _unit(self, width: int) -> float:
        """Return the scale of the on-screen controls, which shrink to fit a narrow window."""
        return min(self.scale, width / _NARROWEST_ROW)

    def _parts(self, width: int) -> dict[Part, pygame.Rect]:
        px = self._unit(width)
        row = min(width, _WIDEST_ROW * px)
        left, right, middle = (width - row) / 2, (width + row) / 2, 66 * self.scale

        def box(start: float, end: float, height: float) -> pygame.Rect:
            return pygame.Rect(start, middle - height * px / 2, end - start, height * px)

        return {
            "knob": box(left + 48 * px, left + 100 * px, 52),
            "pad": box(left + 158 * px, left + 204 * px, 46),
            "slider": box(left + 240 * px, right - 176 * px, 28),
            "bloom": box(right - 144 * px, right - 16 * px, 38),
        }

    def _picture(self, width: int, status: Status, hand: Hand) -> pygame.Surface:
        px, parts = self._unit(width), self._parts(width)
        bar = pygame.Surface((width, self.bar_height))
        bar.fill(_PAPER)
        self._draw_line(bar, status, _TIPS.get(hand.over or "", status.line))
        fill = {part: _LIT if part == hand.over else _RAISED for part in parts}
        ring = {part: _ACCENT if part in hand.pressed else _DIM for part in parts}

        knob = parts["knob"]
        pygame.draw.aacircle(bar, ring["knob"], knob.center, 26 * px)
        pygame.draw.aacircle(bar, fill["knob"], knob.center, 24.5 * px)
        angle = math.radians(hand.detents * _DEGREES_A_DETENT)
        dot = knob.centerx + 16 * px * math.sin(angle), knob.centery - 16 * px * math.cos(angle)
        pygame.draw.aacircle(bar, _ACCENT, dot, 3.5 * px)

        pad = parts["pad"]
        bar.blit(_rounded(pad.size, 11 * px, fill["pad"]), pad)
        for radius in (14, 8.5):
            pygame.draw.aacircle(bar, ring["pad"], pad.center, radius * px, max(1, round(px)))
        pygame.draw.aacircle(bar, ring["pad"], pad.center, 3 * px)

        track = parts["slider"].inflate(0, -24 * px)
        thumb = track.left + track.width * status.rung / speed.TOP_RUNG
        bar.fill(_LIT, track)
        bar.fill(_ACCENT, (track.topleft, (thumb - track.left, track.height)))
        pygame.draw.aacircle(bar, _INK, (thumb, track.centery), 8 * px)

        button = parts["bloom"]
        bar.blit(_rounded(button.size, 19 * px, _INK if hand.over == "bloom" else _ACCENT), button)
        self._write(bar, "Start a bloom", 15 * px, _PAPER, center=button.center)

        captions = status.knob, "Touch pad", status.pace, "H for help"
        for box, caption in zip(parts.values(), captions, strict=True):
            self._write(bar, caption, 13 * px, _DIM, center=(box.centerx, 106 * self.scale))
        return bar

    def _draw_line(self, bar: pygame.Surface, status: Status, line: str) -> None:
        px, y = self._unit(bar.width), 20 * self.scale
        title = self._write(bar, status.title, 15 * px, _INK, midleft=(16 * px, y))
        end = self._write(bar, line, 13 * px, _DIM, midleft=(title.right + 12 * px, y + px)).right
        if end + self._letters(status.tally, 13 * px, _DIM).width + 40 * px < bar.width:
            self._write(bar, status.tally, 13 * px, _DIM, midright=(bar.width - 16 * px, y + px))

    def _rendered(self, text: str, size: float, ink: Colour) -> pygame.Surface:
        """Draw the text large and shrink it, which spaces small letters more evenly."""
        large = self._font(round(3 * size)).render(text, True, ink)
        return pygame.transform.smoothscale_by(large, 1 / 3)

    def _write(
        self, onto: pygame.Surface, text: str, size: float, ink: Colour, **at: tuple[float, float]
    ) -> pygame.Rect:
        letters = self._letters(text, size, ink)
        return onto.blit(letters, letters.get_rect(**at))


def _font(size: int) -> pygame.font.Font:
    """Return the Aileron font, which comes with Pillow 10.1 and later, or else pygame's font."""
    aileron = getattr(ImageFont.load_default(), "font_bytes", None)
    return pygame.font.Font(io.BytesIO(aileron) if aileron else None, size)


@lru_cache
def _rounded(size: tuple[int, int], radius: float, colour: Colour) -> pygame.Surface:
    """Return a rounded rectangle with smooth corners, which pygame cannot draw directly."""
    large = pygame.Surface((4 * size[0], 4 * size[1]), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.rect(large, colour, large.get_rect(), border_radius=round(4 * radius))
    return pygame.transform.smoothscale(large, size)
