"""The wall in a terminal: each character is two cells, an upper half block on a background."""

import contextlib
import math
import shutil
import sys
import termios
from collections.abc import Iterator

import numpy as np

from pi_life.arrays import Frame, Shape
from pi_life.curve import SCREEN
from pi_life.errors import DeviceError
from pi_life.system import journal
from pi_life.wall import Snapshot

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_CLEAR = "\x1b[0m\x1b[2J"


class Terminal:
    has_knob = False
    curve = SCREEN
    frame_rate = 15.0  # gentle on SSH

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._layout: object = None
        self._shown = np.zeros((0, 0, 6), np.int16)
        self._undo = contextlib.ExitStack()

    def show(self, frame: Frame) -> None:
        if self._layout is None:  # not before, so that a fault at the start can be read
            self._undo.enter_context(journal.held_back())
            self._undo.enter_context(_silent_keyboard())
            self._undo.callback(_write, _LEAVE)
            _write(_ENTER)
        columns, lines = self._size()
        visible = frame[: 2 * lines, :columns]
        visible = np.pad(visible, [(0, len(visible) % 2), (0, 0), (0, 0)])
        pairs = np.dstack([visible[0::2], visible[1::2]]).astype(np.int16)
        parts = []
        if self._layout != (columns, lines):
            self._layout, self._shown, parts = (columns, lines), np.full_like(pairs, -1), [_CLEAR]
        top, left = 1 + (lines - len(pairs)) // 2, 1 + (columns - pairs.shape[1]) // 2
        changed = (pairs != self._shown).any(axis=2)
        parts += [
            "\x1b[{};{}H\x1b[38;2;{};{};{}m\x1b[48;2;{};{};{}m▀".format(*place, *colours)
            for place, colours in zip(
                (np.argwhere(changed) + np.array([top, left])).tolist(),
                pairs[changed].tolist(),
                strict=True,
            )
        ]
        self._shown = pairs
        _write("".join(parts))

    def attend(self, _wall: Snapshot, frame: Frame, _now: float) -> float:
        if self._size() != self._layout:
            self.show(frame)
        return math.inf

    def _size(self) -> tuple[int, int]:
        return shutil.get_terminal_size(self.shape[::-1])

    def close(self) -> None:
        with contextlib.suppress(DeviceError, termios.error):  # the terminal may have gone
            self._undo.close()


def _write(text: str) -> None:
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(text.encode())
    except OSError as error:
        raise DeviceError(f"The terminal has gone: {error.strerror}.") from None


@contextlib.contextmanager
def _silent_keyboard() -> Iterator[None]:
    """Typing would land on the picture, and Ctrl-Z would leave the shell on our screen."""
    if not sys.stdout.isatty():
        yield
        return
    before, quiet = termios.tcgetattr(sys.stdout), termios.tcgetattr(sys.stdout)
    quiet[3] &= ~termios.ECHO
    quiet[6][termios.VSUSP] = b"\0"
    termios.tcsetattr(sys.stdout, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdout, termios.TCSAFLUSH, before)
