"""Show the wall in a terminal, where each character draws two cells, one above the other."""

import contextlib
import math
import os
import shutil
import sys
import termios
import threading
from collections.abc import Iterator

import numpy as np

from pi_life.displays import Handover
from pi_life.displays.curve import SCREEN
from pi_life.errors import DeviceError
from pi_life.grid import Frame, Shape
from pi_life.settings.forms import Colour
from pi_life.system import journal

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_CLEAR = "\x1b[0m\x1b[2J"
_TWO_CELLS = "\x1b[{};{}H\x1b[38;2;{};{};{}m\x1b[48;2;{};{};{}m▀"  # line, column, top, bottom
_LONGEST_GOODBYE_SECONDS = 2.0
_LOCAL_MODES, _CONTROL_CHARACTERS = 3, 6  # in the list of a terminal's attributes


class Terminal:
    """A terminal display. It writes from a thread, so stuck output cannot freeze the program."""

    has_knob = False
    curve = SCREEN
    frame_rate = 15.0  # gentle on SSH

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._frames = Handover()
        self._writer = threading.Thread(target=self._write_frames, name="terminal", daemon=True)
        self._fault: OSError | None = None
        self._size_shown: tuple[int, int] | None = None
        self._restore = contextlib.ExitStack()

    def show(self, frame: Frame, background: Colour) -> None:
        if self._size_shown is None:  # start late, so that errors at start-up stay readable
            self._restore.enter_context(_silent_keyboard())
            self._writer.start()
        self._size_shown = self._size()
        self._frames.put(frame)

    def attend(self, _wall: object, _now: float) -> float:
        if self._fault:
            raise DeviceError(f"The terminal has gone: {self._fault.strerror}.")
        if self._size() != self._size_shown:
            self._size_shown = self._size()
            self._frames.repeat()
        return math.inf

    def close(self) -> None:
        self._frames.close()
        if self._writer.is_alive():
            self._writer.join(_LONGEST_GOODBYE_SECONDS)
        with contextlib.suppress(termios.error):  # the terminal may have gone
            self._restore.close()

    def _size(self) -> tuple[int, int]:
        height, width = self.shape
        return shutil.get_terminal_size((width, height))

    def _write_frames(self) -> None:
        screen = _Characters()
        try:
            with journal.held_back():
                _write(_ENTER)
                for frame in self._frames.latest():
                    _write(screen.codes_for(frame, self._size()))
                _write(_LEAVE)
        except OSError as error:
            self._fault = error


class _Characters:
    def __init__(self) -> None:
        self._size: tuple[int, int] | None = None
        self._shown = np.zeros((0, 0, 6), np.int16)

    def codes_for(self, frame: Frame, size: tuple[int, int]) -> str:
        """Return the escape codes that update the terminal to show this frame."""
        columns, lines = size
        visible = frame[: 2 * lines, :columns]
        visible = np.pad(visible, [(0, len(visible) % 2), (0, 0), (0, 0)])
        pairs = np.dstack([visible[0::2], visible[1::2]]).astype(np.int16)
        codes = []
        if size != self._size:
            self._size, self._shown, codes = size, np.full_like(pairs, -1), [_CLEAR]
        corner = np.array([1 + (lines - len(pairs)) // 2, 1 + (columns - pairs.shape[1]) // 2])
        changed = (pairs != self._shown).any(axis=2)
        places_and_colours = np.hstack([np.argwhere(changed) + corner, pairs[changed]])
        codes += [_TWO_CELLS.format(*numbers) for numbers in places_and_colours.tolist()]
        self._shown = pairs
        return "".join(codes)


def _write(text: str) -> None:
    unwritten = memoryview(text.encode())
    while unwritten:
        unwritten = unwritten[os.write(sys.stdout.fileno(), unwritten) :]


@contextlib.contextmanager
def _silent_keyboard() -> Iterator[None]:
    """Turn off key echo, which spoils the picture, and Ctrl-Z, which leaves the shell garbled."""
    if not sys.stdout.isatty():
        yield
        return
    before, quiet = termios.tcgetattr(sys.stdout), termios.tcgetattr(sys.stdout)
    quiet[_LOCAL_MODES] &= ~termios.ECHO
    quiet[_CONTROL_CHARACTERS][termios.VSUSP] = b"\0"
    termios.tcsetattr(sys.stdout, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcflush(sys.stdout, termios.TCIFLUSH)
        termios.tcsetattr(sys.stdout, termios.TCSANOW, before)
