"""How each named rule is best seeded and tended. Any other is treated as Life is."""

from typing import NamedTuple

from pi_life.engine.rule import parse_rule


class RuleCare(NamedTuple):
    density: float | None = None  # of a new board, spread evenly, unless the owner says otherwise
    takes_stamps: bool = True  # else only a new seeding helps
    healthy_share: tuple[float, float] = (0, 1)  # of live cells


_CARE = {
    # Live and dead are alike here, so only an even half lasts. In the end one swallows the other.
    parse_rule("daynight"): RuleCare(0.5, takes_stamps=False, healthy_share=(0.15, 0.85)),
    # A maze is only worth watching while it grows, and from a few seeds that takes longest.
    parse_rule("maze"): RuleCare(0.035),
    # It fills the board from anything. A thin start shows it doing so.
    parse_rule("seeds"): RuleCare(0.05),
}


def care_for(rule: str) -> RuleCare:
    return _CARE.get(parse_rule(rule), RuleCare())
