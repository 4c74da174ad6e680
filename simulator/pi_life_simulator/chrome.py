"""What the window has that the wall has not: a speed slider and a help sheet."""

from typing import NamedTuple, Self

from pi_life.controls import speed
from pi_life.displays.leds import pygame
from pi_life.errors import printable
from pi_life.wall.wall import Snapshot

_BAR_HEIGHT = 56  # like every length here, in pixels at a scale of 1
_INK, _DIM, _TRACK, _PAPER = (200, 206, 214), (122, 130, 142), (52, 57, 66), (12, 13, 16)
_HELP = [
    ("Wheel, arrows", "turn the knob"),
    ("Enter, right click", "press the knob, to step through speed,"),
    ("", "brightness, palette, pattern, across and down"),
    ("Hold Enter", "turn the wall off; a press turns it on"),
    ("Space", "touch the pad: stamp at the cursor"),
    ("Hover, click", "stamp at the pointer"),
    ("Drop a file", "watch that pattern alone; Esc brings the wall back"),
    ("M", "hovering stamps, or not"),
    ("P", "pause"),
    ("N", "pause, and step one generation"),
    ("R", "new seeding"),
    ("Z", "undo"),
    ("L", "LEDs or squares"),
    ("F", "full screen"),
    ("H", "this help"),
    ("Q, Esc", "quit"),
]


class Status(NamedTuple):
    """What the bar says."""

    tick: float
    paused: bool
    on: bool
    generation: int = 0
    population: int = 0
    showing: str | None = None

    @classmethod
    def of(cls, wall: Snapshot) -> Self:
        life, board = wall.settings.life, wall.world.board
        on = wall.settings.picture.on
        return cls(life.tick, life.paused, on, board.generation, board.population, wall.showing)


class Chrome:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.bar_height = self._px(_BAR_HEIGHT)
        self._font = pygame.font.Font(None, self._px(20))

    def bar(self, screen: pygame.Surface) -> pygame.Rect:
        width, height = screen.get_size()
        return pygame.Rect(0, height - self.bar_height, width, self.bar_height)

    def rung_at(self, screen: pygame.Surface, x: int) -> int:
        track = self._track(screen)
        return round((x - track.left) / track.width * speed.TOP_RUNG)

    def grabs(self, screen: pygame.Surface, point: tuple[int, int]) -> bool:
        return self._track(screen).inflate(self._px(24), self._px(32)).collidepoint(point)

    def draw_bar(self, screen: pygame.Surface, status: Status) -> None:
        bar, track = self.bar(screen), self._track(screen)
        screen.fill(_PAPER, bar)
        pygame.draw.rect(screen, _TRACK, track, border_radius=2)
        share = speed.rung_of(status.tick, status.paused) / speed.TOP_RUNG
        thumb = track.left + share * track.width, track.centery
        pygame.draw.aacircle(screen, _INK, thumb, self._px(7))
        left, right = self._px(16), bar.right - self._px(16)
        pace = "paused" if status.paused else f"{status.tick:.3g} s a tick"
        self._write(screen, pace if status.on else "off", _INK, midleft=(left, track.centery))
        self._write(screen, "H for help", _DIM, midright=(right, track.centery))
        count = f"generation {status.generation:,}, {status.population:,} alive"
        if status.showing:
            count = f"{printable(status.showing, 24)}: {count}. Esc returns."
        self._write(screen, count, _DIM, midleft=(left, bar.bottom - self._px(15)))

    def draw_help(self, screen: pygame.Surface) -> None:
        sheet = pygame.Surface((self._px(540), self._px(24 * len(_HELP) + 36)), pygame.SRCALPHA)
        pygame.draw.rect(sheet, _PAPER, sheet.get_rect(), border_radius=10)
        pygame.draw.rect(sheet, _TRACK, sheet.get_rect(), width=1, border_radius=10)
        for line, (keys, meaning) in enumerate(_HELP):
            y = self._px(30 + 24 * line)
            self._write(sheet, keys, _INK, midright=(self._px(146), y))
            self._write(sheet, meaning, _DIM, midleft=(self._px(164), y))
        room = pygame.Rect(0, 0, screen.get_width(), self.bar(screen).top)
        if not room.contains(sheet.get_rect()):
            sheet = pygame.transform.smoothscale(sheet, sheet.get_rect().fit(room).size)
        screen.blit(sheet, sheet.get_rect(center=room.center))

    def _track(self, screen: pygame.Surface) -> pygame.Rect:
        bar = self.bar(screen)
        length = min(self._px(480), bar.width - self._px(280))
        track = pygame.Rect(0, 0, max(self._px(40), length), self._px(4))
        track.center = bar.centerx, bar.top + self._px(18)
        return track

    def _px(self, length: int) -> int:
        return round(self.scale * length)

    def _write(
        self, screen: pygame.Surface, text: str, ink: tuple[int, int, int], **at: tuple[int, int]
    ) -> None:
        words = self._font.render(text, True, ink)
        screen.blit(words, words.get_rect(**at))
