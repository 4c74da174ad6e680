"""Counts a rotary encoder's detents. gpiozero's own RotaryEncoder cannot count half steps."""

_PHASES_CLOCKWISE = [(False, False), (True, False), (True, True), (False, True)]  # A, B closed


class Quadrature:
    def __init__(self, edges_a_detent: int, a_closed: bool, b_closed: bool) -> None:
        self._edges_a_detent = edges_a_detent
        self._closed = {"a": a_closed, "b": b_closed}
        self._edges_clockwise = 0  # since it last came to rest

    def detents(self, contact: str, closed: bool) -> int:
        """+1 or -1 on coming to rest in a new detent, else 0. Chatter cancels itself out."""
        before = self._phase()
        self._closed[contact] = closed
        phase = self._phase()
        if phase == (before + 1) % 4:
            self._edges_clockwise += 1
        elif phase == (before - 1) % 4:
            self._edges_clockwise -= 1
        if phase % self._edges_a_detent != 0:
            return 0
        edges, self._edges_clockwise = self._edges_clockwise, 0
        if edges == 0:
            return 0
        return 1 if edges > 0 else -1

    def _phase(self) -> int:
        return _PHASES_CLOCKWISE.index((self._closed["a"], self._closed["b"]))
