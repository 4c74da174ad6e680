"""This module describes the wall in everyday words, for the window and the page."""

from typing import NamedTuple

from pi_life.errors import printable
from pi_life.grid import Shape
from pi_life.life.plan import Box, Phase
from pi_life.objects.apgcode import is_apgcode
from pi_life.objects.guide import what_it_does
from pi_life.objects.names import NAMES
from pi_life.wall.wall import Snapshot

_PHASES: dict[Phase, tuple[str, str]] = {
    "wild": ("Running wild", "This is Life as it comes."),
    "thinning": ("Thinning out", "The wall is clearing, to make room for a bloom."),
    "bloom": ("In bloom", "The wall is its own mirror image, and every touch is mirrored too."),
}
_UNNAMED = {"xs": "Unnamed still shape", "xp": "Unnamed pulsing shape", "xq": "Unnamed spaceship"}
_SECONDS_OF_UNIT = {"year": 31_536_000, "month": 2_628_000, "day": 86_400, "hour": 3600}


class News(NamedTuple):
    """A notice of a rare object that is on the board or is forecast to appear."""

    when: str
    apgcode: str
    where: str

    @property
    def line(self) -> str:
        return f"{self.when}: {title_of(self.apgcode)}, {self.where}."

    @property
    def text(self) -> str:
        return f"Look {self.where}. It {what_it_does(self.apgcode)}."


def phase_title(wall: Snapshot) -> str:
    if wall.showing:
        return f"Watching {printable(title_of(wall.showing), 40)}"
    return _PHASES[wall.phase][0]


def phase_text(wall: Snapshot) -> str:
    plan, cycle, generation = wall.world.plan, wall.world.cycle, wall.world.board.generation
    if wall.showing:
        return "The wall's own board is waiting."
    if plan and cycle and plan.has_blooms and cycle.phase == "wild" and not cycle.is_left_alone:
        ticks = max(cycle.thins_at - generation, 0)
        return f"It will start to clear for a bloom {_soon(ticks, wall)}."
    return _PHASES[wall.phase][1]


def news_of(wall: Snapshot) -> list[News]:
    """Return notices of a rare object now on the board, and of the next one due, if any."""
    shape = wall.world.shape
    news = [News("Here now", apgcode, _whereabouts(box, shape)) for apgcode, box in wall.here[:1]]
    if coming := wall.forecast:
        when = f"Coming {_soon(coming.first - wall.world.board.generation, wall)}"
        news.append(News(when, coming.apgcode, _whereabouts(coming.box, shape)))
    return news


def title_of(name: str) -> str:
    """Return a heading for a pattern, given its name or its catalogue code, such as xq4_153."""
    if is_apgcode(name):
        name = NAMES.get(name) or _UNNAMED[name[:2].lower()]
    if name.count("-") > 1:  # one hyphen is spelling, as in R-pentomino
        name = name.replace("-", " ")
    return name[:1].upper() + name[1:]


def speed_text(tick_seconds: float) -> str:
    if tick_seconds < 0.95:
        return f"{float(f'{1 / tick_seconds:.2g}'):g} steps a second"
    if tick_seconds < 1.05:
        return "a step every second"
    return f"a step every {float(f'{tick_seconds:.2g}'):g} seconds"


def duration(seconds: float) -> str:
    for unit, length in _SECONDS_OF_UNIT.items():
        if seconds >= 1.5 * length:
            return counted(round(seconds / length), unit)
    return "under a minute" if seconds < 50 else counted(round(seconds / 60), "minute")


def _soon(ticks: int, wall: Snapshot) -> str:
    life = wall.settings.life
    if life.paused:
        return f"in {counted(ticks, 'step')}"
    return "any moment now" if ticks * life.tick < 50 else f"in about {duration(ticks * life.tick)}"


def counted(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def _whereabouts(box: Box, shape: Shape) -> str:
    row = ["top", "", "bottom"][(box.top + box.height // 2) % shape[0] * 3 // shape[0]]
    column = ["left", "", "right"][(box.left + box.width // 2) % shape[1] * 3 // shape[1]]
    return f"at the {f'{row} {column}'.strip()}" if row or column else "in the middle"
