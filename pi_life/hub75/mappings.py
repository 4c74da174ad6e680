"""The driver's ways to wire a panel to a Pi. All pins are GPIO (BCM) numbers."""

from typing import NamedTuple


class Chain(NamedTuple):
    R1: int
    G1: int
    B1: int
    R2: int
    G2: int
    B2: int


class Mapping(NamedTuple):
    output_enable: int
    clock: int
    latch: int
    address: tuple[int, ...]  # A, B, C, D, E
    chains: tuple[Chain, ...]
    reserved: tuple[int, ...] = ()  # driven or reset, though no wire of the panel need be on them


_FIRST = Chain(11, 27, 7, 8, 9, 10)
_SECOND = Chain(12, 5, 6, 19, 13, 20)
_THIRD = Chain(14, 2, 3, 26, 16, 21)
_ADAFRUIT = Chain(5, 13, 6, 12, 16, 23)
_CLASSIC_FIRST = Chain(17, 18, 22, 23, 24, 25)
_CLASSIC_THIRD = Chain(14, 2, 3, 15, 26, 21)

MAPPINGS = {
    "regular": Mapping(18, 17, 4, (22, 23, 24, 25, 15), (_FIRST, _SECOND, _THIRD)),
    "adafruit-hat": Mapping(4, 17, 21, (22, 26, 27, 20, 24), (_ADAFRUIT,), reserved=(18,)),
    "adafruit-hat-pwm": Mapping(18, 17, 21, (22, 26, 27, 20, 24), (_ADAFRUIT,), reserved=(4,)),
    "regular-pi1": Mapping(18, 17, 4, (22, 23, 24, 25, 15), (_FIRST,), reserved=(21,)),
    "classic": Mapping(27, 11, 4, (7, 8, 9, 10), (_CLASSIC_FIRST, _SECOND, _CLASSIC_THIRD)),
    "classic-pi1": Mapping(2, 3, 4, (7, 8, 9, 10), (_CLASSIC_FIRST,), reserved=(0, 1)),
}
