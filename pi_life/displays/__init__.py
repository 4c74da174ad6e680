"""Where frames go."""

from typing import Protocol, runtime_checkable

from pi_life.arrays import Frame, Shape
from pi_life.curve import Curve
from pi_life.settings.forms import Colour
from pi_life.wall.snapshot import Snapshot


class Display(Protocol):
    shape: Shape  # of the board that it asks for
    frame_rate: float  # frames a second, during a fade
    curve: Curve

    def show(self, frame: Frame, background: Colour) -> None:
        """`background` is for what lies between the cells, where the display draws that."""

    def close(self) -> None: ...


@runtime_checkable
class Interactive(Protocol):
    """A display with events of its own, which it must see to on the loop's thread."""

    has_knob: bool

    def attend(self, wall: Snapshot, now: float) -> float: ...
