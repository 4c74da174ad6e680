"""The current that the LEDs of a 64x64 panel ask for, estimated from recorded frames"""

from datetime import datetime

import numpy as np

from pi_life.cli.record import generations
from pi_life.displays import testcard
from pi_life.displays.curve import driver_curve, duty
from pi_life.picture.hints import code_frame
from pi_life.picture.light import Light
from pi_life.picture.painter import Painter
from pi_life.picture.styles import Scene
from pi_life.remote.pairing import qr_code
from pi_life.settings.palettes import BUILT_IN
from support import Rig

SHAPE = 64, 64
FULL_WHITE_AMPS = 128 * 0.06  # Adafruit's figures: the pixels lit at once, and the most for each
CURVE = driver_curve(100, 11)
DUTY = np.array([duty(value, 100, 11) for value in range(256)]) / 2047
DAY, NOON = Light(1, 0), datetime(2027, 6, 21, 12).timestamp()


def shares_of_full_white(frames):
    """Return the share of full white's current for each frame, counting all three colours alike."""
    return np.array([DUTY[frame].mean() for frame in frames])


def recorded(ticks, **flags):
    """Yield a new wall's frame at each tick, in the default palette at full brightness."""
    rig = Rig(size="64x64", **flags)
    painter = Painter(BUILT_IN[rig["palette"]], rig["background"], DAY, CURVE, NOON)
    for _ in generations(rig.wall, ticks, 0):
        yield painter.paint(Scene(rig.wall.world, rig.wall.watcher.notable)).frame


def main():
    code = qr_code("http", "://192.168.1.23:8080/P/ABCDEFGHJKMN")
    pictures = {
        "The usual wall, 7,000 ticks": recorded(7000),
        "A new board, half alive, 100 ticks": recorded(100, seeding="uniform", density=0.5),
        "The QR code": [code_frame(code, SHAPE)],
        "The test picture": [testcard.card(SHAPE, CURVE)],
        "A white background, 100 ticks": recorded(100, background="#ffffff"),
        "Full white": [np.full((*SHAPE, 3), 255)],
    }
    print("| Picture | Mean | Peak | Peak, as a share of full white |\n|---|---|---|---|")
    for name, frames in pictures.items():
        shares = shares_of_full_white(frames)
        mean, peak = FULL_WHITE_AMPS * shares.mean(), FULL_WHITE_AMPS * shares.max()
        print(f"| {name} | {mean:.2f} A | {peak:.2f} A | {shares.max():.0%} |")
