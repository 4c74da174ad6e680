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
    """A command to set the wall's board aside and show one pattern alone."""

    name: str
    world: BareWorld


@dataclass(frozen=True)
class Return:
    """A command to stop showing a pattern and bring the wall's own board back."""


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
    """An action that the loop applies only if `allows` accepts the wall's state at that moment."""

    action: "Action"
    allows: Callable[["Snapshot"], bool]


@dataclass(frozen=True)
class Acknowledge:
    """A request that the loop call `done` once it has applied all earlier commands."""

    done: Callable[[], object]


@dataclass(frozen=True)
class Quit:
    """A command to end the loop."""


Action: TypeAlias = (
    Change | Stamp | Reseed | Step | Load | Restore | Undo | Show | ShowCode | Return | Resize
)
Command: TypeAlias = Gesture | Action | Provided | Acknowledge | Quit
Send: TypeAlias = Callable[[Command], None]
