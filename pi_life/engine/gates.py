"""This module traces the code for one generation, to list its bitwise operations for numpy."""

from dataclasses import dataclass, replace

import numpy as np

from pi_life.engine.circuit import next_generation
from pi_life.engine.formula import rule_function_of
from pi_life.engine.rule import Rule

BOARD, INSIDE = -1, -2  # the two planes that no gate makes


@dataclass(frozen=True)
class Gate:
    operation: np.ufunc
    inputs: tuple["Wire", "Wire"]
    # Cells at each end of the result that depend on something beyond the plane.
    spoilt_at_start: int
    spoilt_at_end: int


@dataclass(frozen=True)
class Wire:
    """A stand-in for a board, which records the bitwise operations done on it, to run later."""

    gates: list[Gate]
    source: int
    start: int = 0
    spoilt_at_start: int = 0
    spoilt_at_end: int = 0

    def _gate(self, operation: np.ufunc, other: "Wire") -> "Wire":
        at_start = max(0, *(wire.spoilt_at_start - wire.start for wire in (self, other)))
        at_end = max(0, *(wire.spoilt_at_end + wire.start for wire in (self, other)))
        self.gates.append(Gate(operation, (self, other), at_start, at_end))
        return Wire(self.gates, len(self.gates) - 1, 0, at_start, at_end)

    def __and__(self, other: "Wire") -> "Wire":
        return self._gate(np.bitwise_and, other)

    def __or__(self, other: "Wire") -> "Wire":
        return self._gate(np.bitwise_or, other)

    def __xor__(self, other: "Wire") -> "Wire":
        return self._gate(np.bitwise_xor, other)

    def __rshift__(self, cells: int) -> "Wire":
        return replace(self, start=self.start + cells)

    def __lshift__(self, cells: int) -> "Wire":
        return self >> -cells


def gates_of(rule: Rule, row: int, masked: bool) -> list[Gate]:
    """List the bitwise operations that compute one generation under this rule."""
    gates: list[Gate] = []
    after = next_generation(Wire(gates, BOARD), row, rule_function_of(rule))
    if masked:
        after &= Wire(gates, INSIDE)
    elif after.source != len(gates) - 1:
        after |= after
    return gates


def buffer_numbers(gates: list[Gate]) -> dict[int, int]:
    """Assign a buffer to each operation's result, reusing buffers so they fit the CPU cache."""
    last_use = {wire.source: n for n, gate in enumerate(gates) for wire in gate.inputs}
    buffer_of = {BOARD: BOARD, INSIDE: INSIDE, len(gates) - 1: BOARD}
    free: list[int] = []
    for n, gate in enumerate(gates[:-1]):
        sources = {wire.source for wire in gate.inputs} - {BOARD, INSIDE}
        spent = {source for source in sources if last_use[source] == n}
        shifted = {wire.source for wire in gate.inputs if wire.start}
        free += [buffer_of[source] for source in spent - shifted]  # it may overwrite these
        buffer_of[n] = free.pop() if free else n
        free += [buffer_of[source] for source in spent & shifted]
    return buffer_of
