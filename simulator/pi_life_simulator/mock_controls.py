"""Simulate the knob and the pad with fake GPIO pins, so that the real input code is used."""

from gpiozero.pins.mock import MockFactory

from pi_life.controls.free_pins import USUAL
from pi_life.controls.gpio import Controls
from pi_life.settings.check import DEFAULTS
from pi_life.wall.commands import Send
from pi_life_simulator.chrome import Hand, Part


class MockControls:
    def __init__(self, send: Send) -> None:
        self._factory = MockFactory()
        self._controls = Controls(self._factory, USUAL, DEFAULTS.controls, send)
        self.close = self._controls.close
        self.hand = Hand()

    def turn(self, detents: int) -> None:
        self.hand = self.hand._replace(detents=self.hand.detents + detents)
        pins = (USUAL.pin_a, USUAL.pin_b) if detents > 0 else (USUAL.pin_b, USUAL.pin_a)
        for high in (False, True) * abs(detents):
            for pin in pins:
                self._drive(pin, high)

    def press(self, part: Part, down: bool) -> None:
        pressed = self.hand.pressed | {part} if down else self.hand.pressed - {part}
        self.hand = self.hand._replace(pressed=pressed)
        if part == "knob":
            self._drive(USUAL.pin_push, not down)
        elif part == "pad":
            self._drive(USUAL.pin_touch, down)

    def _drive(self, number: int, high: bool) -> None:
        pin = self._factory.pin(number)
        (pin.drive_high if high else pin.drive_low)()
        pin.clear_states()  # a mock pin keeps its whole history otherwise
