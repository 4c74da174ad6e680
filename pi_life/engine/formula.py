"""This module turns a rule into a short bitwise formula over the counts of a 3x3 block.

Every operator is one pass over the board, so a shorter formula is a faster rule.

The formula is found by searching truth tables. Each cell gives five input bits, or 32 cases, so a
table is a 32-bit number, and the operators that combine boards combine tables too. Formulas never
use "not", which is slow on Python's integers; only rules with birth on 0 neighbours would need it.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, cast

from pi_life.engine.circuit import RuleFunction
from pi_life.engine.rule import Rule

# Every formula may also use these two planes, which are both set where the block holds 3 or 4. They
# make Conway's rule, "3, or 4 and alive", in seven gates. An exhaustive search finds no way in six.
_FUNCTION = """
def rule_function(alive, ones_odd, ones_mixed, twos_odd, twos_mixed):
    shared = (ones_odd | ones_mixed) ^ twos_mixed
    first_test, second_test = shared ^ ones_mixed, shared ^ twos_odd
    return {}
"""
_PLANES = ("alive", "ones_odd", "ones_mixed", "twos_odd", "twos_mixed")
_INPUTS = (*_PLANES, "first_test", "second_test")
_CASES = range(2 ** len(_PLANES))
_COUNT_OF_ODD_AND_MIXED = {(0, 0): 0, (1, 1): 1, (0, 1): 2, (1, 0): 3}


class _Formula(NamedTuple):
    cost: int
    text: str
    table: int

    def __and__(self, other: "_Formula") -> "_Formula":
        return self._joined("&", other, self.table & other.table)

    def __or__(self, other: "_Formula") -> "_Formula":
        return self._joined("|", other, self.table | other.table)

    def __xor__(self, other: "_Formula") -> "_Formula":
        return self._joined("^", other, self.table ^ other.table)

    def _joined(self, operator: str, other: "_Formula", table: int) -> "_Formula":
        return _Formula(self.cost + other.cost + 1, f"({self.text} {operator} {other.text})", table)


@lru_cache(maxsize=64)
def rule_function_of(rule: Rule) -> RuleFunction:
    return _function(formula_of(rule))


def formula_of(rule: Rule) -> str:
    lives = dies = 0
    for case in _CASES:
        alive, ones_odd, ones_mixed, twos_odd, twos_mixed = (case >> n & 1 for n in range(5))
        ones = _COUNT_OF_ODD_AND_MIXED[ones_odd, ones_mixed]
        twos = _COUNT_OF_ODD_AND_MIXED[twos_odd, twos_mixed]
        neighbours = ones + 2 * twos - alive
        if 0 <= neighbours <= 8:
            if rule.lives(bool(alive), neighbours):
                lives |= 1 << case
            else:
                dies |= 1 << case
    planes = [sum(1 << case for case in _CASES if case >> n & 1) for n in range(len(_PLANES))]
    inputs = [_Formula(0, name, _function(name)(*planes)) for name in _INPUTS]

    @cache
    def shortest(true: int, false: int) -> _Formula:
        """Find a short bitwise formula for a truth table, given as masks of its 1s and 0s."""
        for given in inputs:
            if not true & ~given.table and not false & given.table:
                return given
        return min(splits(true, false))

    def splits(true: int, false: int) -> Iterator[_Formula]:
        for given in inputs:
            on, off = given.table, ~given.table
            if not true & on:
                if false & on:
                    yield (shortest(true, false & off) | given) ^ given
            elif not true & off:
                if false & off:
                    yield only(given, true, false)
            elif not false & on:
                yield shortest(true & off, false) | given
            else:
                rest = shortest(true & off, false & off)
                wrong = on & (true & ~rest.table | false & rest.table)
                yield rest ^ only(given, wrong, (true | false) & ~wrong) if wrong else rest

    def only(given: _Formula, true: int, false: int) -> _Formula:
        false &= given.table
        if not false:
            return given
        return min(given & shortest(true, false), given ^ (given & shortest(false, true)))

    return shortest(lives, dies).text if lives else "alive ^ alive"


def _function(formula: str) -> RuleFunction:
    made: dict[str, object] = {}
    exec(_FUNCTION.format(formula), made)  # our own text: names from _INPUTS, and operators
    return cast(RuleFunction, made["rule_function"])
