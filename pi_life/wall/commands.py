"""These commands are the only way to change the wall. Any thread may queue one for the loop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from pi_life.controls.intents import Gesture
from pi_life.grid import Cells, Place, Shape
from pi_life.life.world import BareWorld

if TYPE_CHECKING:
    from pi_life.wall.wall import Snapshot


@dataclass(frozen=True)
class Change:
    values: Mapping[str, Any]  # live settings that have already been checked


@dataclass(frozen=True, eq=False)
class Stamp:
    place: Place | None = None  # None for the cursor's position
    cells: Cells | None = None  # None for the pattern that a touch would stamp


@dataclass(frozen=True)
class Reseed:
    in_bloom: bool = False


@dataclass(frozen=True)
class Step:
    """A command to pause the wall and advance it by one generation."""


@dataclass(frozen=True, eq=False)
class Load:
    world: BareWorld


@dataclass(frozen=True)
class Restore:
    board_id: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True, eq=False)
class Show:
    """A command to put the current board away for now, and show one pattern by itself."""

    name: str
    world: BareWorld


@dataclass(frozen=True)
class Return:
    """A command to stop showing a single pattern, and bring back the board from before it."""


@dataclass(frozen=True, eq=False)
class ShowCode:
    """A command to show a QR code instead of the board, or to hide it if `cells` is None."""

    cells: Cells | None
    seconds: float = 0


@dataclass(frozen=True)
class Resize:
    shape: Shape


@dataclass(frozen=True)
class Provided:
    """A command that is carried out only if `allows` approves the wall's state when it arrives."""

    action: "Action"
    allows: Callable[["Snapshot"], bool]


@dataclass(frozen=True)
class Acknowledge:
    """A command that has the wall call `done` once all earlier commands are carried out."""

    done: Callable[[], object]


@dataclass(frozen=True)
class Quit:
    """A command to stop running the wall."""


Action: TypeAlias = (
    Change | Stamp | Reseed | Step | Load | Restore | Undo | Show | ShowCode | Return | Resize
)
Command: TypeAlias = Gesture | Action | Provided | Acknowledge | Quit
Send: TypeAlias = Callable[[Command], None]
