"""The only ways to change the wall. Any thread may put one on the loop's queue."""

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
    values: Mapping[str, Any]  # live settings, checked already


@dataclass(frozen=True, eq=False)
class Stamp:
    place: Place | None = None  # else at the cursor
    cells: Cells | None = None  # else what a touch would stamp


@dataclass(frozen=True)
class Reseed:
    """Begin a new board."""

    in_bloom: bool = False


@dataclass(frozen=True)
class Step:
    """Pause, and go on by one generation."""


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
    """Set the wall's own board aside, to watch a pattern alone."""

    name: str
    world: BareWorld


@dataclass(frozen=True)
class Return:
    """From a show."""


@dataclass(frozen=True, eq=False)
class ShowCode:
    """A QR code, in place of the art. None takes it away."""

    cells: Cells | None
    seconds: float = 0


@dataclass(frozen=True)
class Resize:
    shape: Shape


@dataclass(frozen=True)
class Provided:
    """For the loop: an action that is dropped unless the wall, at that very moment, allows it."""

    action: "Action"
    allows: Callable[["Snapshot"], bool]


@dataclass(frozen=True)
class Acknowledge:
    """For the loop: call back once everything queued before this has been applied."""

    done: Callable[[], object]


@dataclass(frozen=True)
class Quit:
    """For the loop."""


Action: TypeAlias = (
    Change | Stamp | Reseed | Step | Load | Restore | Undo | Show | ShowCode | Return | Resize
)
Command: TypeAlias = Gesture | Action | Provided | Acknowledge | Quit
Send: TypeAlias = Callable[[Command], None]
