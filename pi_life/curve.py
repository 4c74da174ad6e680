"""How a display turns a frame's values into light, as far as the picture needs to know."""

from dataclasses import dataclass

_HEADROOM_LEVELS = 3  # above the first lit one, so that a colour is more than its strongest channel


@dataclass(frozen=True)
class Curve:
    first_lit: int  # the least value, of 255, that gives any light

    @property
    def faintest(self) -> int:
        """What a live cell's strongest channel is never dimmed below."""
        return min(self.first_lit + _HEADROOM_LEVELS, 255)


SCREEN = Curve(first_lit=1)
