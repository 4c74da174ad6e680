"""Open the desktop window, and draw the board, the control bar and the help on it."""

import os

from pi_life.displays.leds import Leds, pygame
from pi_life.errors import DeviceError, SettingError
from pi_life.grid import Frame, Shape
from pi_life.settings.forms import Colour
from pi_life.settings.model import DisplaySettings, Look
from pi_life_simulator.chrome import Chrome
from pi_life_simulator.placing import BoardInWindow, Size

_FIT_SIZE = (1280, 720)
_LEAST_SIZE = (360, 180)
_LARGEST_CELL = 16
_SHARE_OF_DESKTOP = 0.85
_USUAL_DESKTOP_HEIGHT = 1080  # the sizes above are for this, and grow with a larger one


class Screen:
    def __init__(self, settings: DisplaySettings, shape: Shape, sized: bool) -> None:
        """Open the window. `sized` is True if the user asked for this size of board."""
        # On X11 with no D-Bus, SDL cannot allow blanking once it has forbidden it.
        os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
        try:
            pygame.display.init()
            unseen = pygame.display.get_driver() in ("offscreen", "dummy")
            if unseen and not os.environ.get("SDL_VIDEODRIVER"):
                raise pygame.error("there is no screen")
            if pygame.display.get_driver() == "x11":  # shared memory: quicker than a texture
                os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
            pygame.font.init()
            self._fit, self.fullscreen = settings.fit, False
            self.monitor = settings.monitor - 1  # the one that the window is on
            if settings.monitor > (monitors := len(pygame.display.get_desktop_sizes())):
                raise SettingError("monitor", f"give a number up to {monitors} on this desktop.")
            _, desktop_height = desktop = pygame.display.get_desktop_sizes()[self.monitor]
            self.chrome = Chrome(scale=max(1, desktop_height / _USUAL_DESKTOP_HEIGHT))
            self._windowed = _first_size(settings, shape, sized, self.chrome, desktop)
            self.window = pygame.Window("pi-life", self._windowed, self._centred, resizable=True)
            self.window.minimum_size = _LEAST_SIZE
            if settings.fullscreen:
                self.toggle_fullscreen()
        except pygame.error as error:
            raise DeviceError(f"No window: {error}. Try --display terminal.") from None
        self.look = settings.look
        self._shape = shape
        self._leds: tuple[tuple[Shape, int, Look], Leds] | None = None

    @property
    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    @property
    def bar_floats(self) -> bool:
        """Whether the control bar lies over the board, and shows only while the mouse is in use."""
        return self._fit or self.fullscreen

    @property
    def layout(self) -> BoardInWindow:
        width, height = self.surface.get_size()
        if not self.bar_floats:
            height -= self.chrome.bar_height
        return BoardInWindow(self._shape, (width, height))

    @property
    def _centred(self) -> tuple[int, int]:
        """The special position that tells SDL to centre the window on its monitor."""
        return pygame.WINDOWPOS_CENTERED | self.monitor, pygame.WINDOWPOS_CENTERED | self.monitor

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        pygame.display.set_allow_screensaver(not self.fullscreen)
        if self.fullscreen:
            self._windowed, self._position = self.window.size, self.window.position
            # An X server with no window manager needs the size and the place as well.
            self.window.size = pygame.display.get_desktop_sizes()[self.monitor]
            self.window.position = self._centred
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()
            self.window.size, self.window.position = self._windowed, self._position

    def draw(
        self, frame: Frame, background: Colour, bar: pygame.Surface | None, helping: bool
    ) -> None:
        self._shape = frame.shape[:2]
        layout, surface = self.layout, self.surface
        style = layout.shape, layout.cell, self.look
        if not self._leds or self._leds[0] != style:
            self._leds = style, Leds(*style)
        if self._leds[1].size != surface.get_size():
            surface.fill(background)
        surface.blit(self._leds[1].draw(frame, background), layout.corner)
        if bar:
            surface.blit(bar, self.chrome.bar(surface))
        if helping:
            self.chrome.draw_help(surface)
        self.window.flip()

    def redraw_bar(self, bar: pygame.Surface) -> None:
        self.surface.blit(bar, self.chrome.bar(self.surface))
        self.window.flip()


def _first_size(
    settings: DisplaySettings, shape: Shape, sized: bool, chrome: Chrome, desktop: Size
) -> Size:
    width, height = (int(_SHARE_OF_DESKTOP * side) for side in desktop)
    if settings.fit and not sized:
        fit_width, fit_height = (int(chrome.scale * n) for n in _FIT_SIZE)
        return min(width, fit_width), min(height, fit_height)
    largest = BoardInWindow(shape, (width, height - chrome.bar_height)).cell
    cell = min(settings.cell_size or int(chrome.scale * _LARGEST_CELL), largest)
    return shape[1] * cell, shape[0] * cell + (0 if settings.fit else chrome.bar_height)
