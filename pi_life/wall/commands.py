"""These commands are the only way to change the wall. Any thread may queue one for the loop."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct

from pi_life.controls.intents import Gesture
from pi_life.grid import Cells, Place, Shape
from pi_life.life.world import BareWorld

if TYPE_CHECKING:
    from pi_life.wall.wall import Snapshot


class Action(Struct, frozen=True):
    """A command that changes the wall."""


class Change(Action, frozen=True):
    values: Mapping[str, Any]  # live settings that have already been checked


class Stamp(Action, frozen=True):
    place: Place | None = None  # None for the cursor's position
    cells: Cells | None = None  # None for the pattern that a touch would stamp


class Reseed(Action, frozen=True):
    in_bloom: bool = False


class Step(Action, frozen=True):
    """A command to pause the wall and advance it by one generation."""


class Load(Action, frozen=True):
    world: BareWorld


class Restore(Action, frozen=True):
    board_id: str


class Undo(Action, frozen=True):
    """A command to take back the last change to the board."""


class Show(Action, frozen=True):
    """A command to put the current board away for now, and show one pattern by itself."""

    name: str
    world: BareWorld


class Return(Action, frozen=True):
    """A command to stop showing a single pattern, and bring back the board from before it."""


class ShowCode(Action, frozen=True):
    """A command to show a QR code instead of the board, or to hide it if `cells` is None."""

    cells: Cells | None
    seconds: float = 0


class Resize(Action, frozen=True):
    shape: Shape


class Provided(Struct, frozen=True):
    """A command that is carried out only if `allows` approves the wall's state when it arrives."""

    action: Action
    allows: Callable[["Snapshot"], bool]


class Acknowledge(Struct, frozen=True):
    """A command that has the wall call `done` once all earlier commands are carried out."""

    done: Callable[[], object]


class Quit(Struct, frozen=True):
    """A command to stop running the wall."""


Command: TypeAlias = Gesture | Action | Provided | Acknowledge | Quit
Send: TypeAlias = Callable[[Command], None]
