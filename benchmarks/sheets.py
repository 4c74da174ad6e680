"""Contact sheets of aurora, in build/sheets, to be judged by eye"""

from datetime import datetime

import numpy as np
from PIL import Image

from benchmarks import TESTS
from pi_life.cli.record import generations
from pi_life.displays.curve import SCREEN, driver_curve, duty
from pi_life.displays.leds import Leds
from pi_life.picture.light import Light
from pi_life.picture.painter import Painter
from pi_life.picture.styles import Scene
from pi_life.settings.palettes import BUILT_IN
from support import Rig

FOLDER = TESTS.parent / "build" / "sheets"
BOARDS = {"32x16": 8, "64x32": 6, "64x64": 4, "96x54": 20}  # pixels a cell; the last is 1920x1080
HOURS, MONTHS = range(0, 24, 3), (12, 3, 6, 9)
DAY, NIGHT = Light(1, 0), Light(0.3, 1)


def scenes(size):
    wall = Rig(size=size, seed=3).wall
    return [
        Scene(wall.world, wall.watcher.notable)
        for tick, _ in enumerate(generations(wall, 4000, 0))
        if tick % 97 == 96
    ]


def as_seen(frame, bits):
    """The light that the driver gives, written as a screen would have to."""
    light = np.array([duty(value, 100, bits) for value in range(256)]) / 2047
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(255 * srgb).astype(np.uint8)[frame]


def tile(scene, cell, date, light, bits):
    curve = driver_curve(100, bits) if bits else SCREEN
    frame, _ = Painter(BUILT_IN["aurora"], "black", light, curve, date).paint(scene)
    pixels = Leds(scene.world.shape, cell, "leds").pixels(
        as_seen(frame, bits) if bits else frame, (0, 0, 0)
    )
    image = Image.fromarray(pixels).reduce(5 if cell == 20 else 1)
    return np.pad(image, [(2, 2), (2, 2), (0, 0)], constant_values=60)


def main():
    """A row for every third hour; a column for each season, and one for the night."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    for size, cell in BOARDS.items():
        all_scenes = scenes(size)
        for bits in (None,) if cell == 20 else (None, 7, 11):
            shown = iter(all_scenes)
            columns = [*((month, DAY) for month in MONTHS), (3, NIGHT)]
            rows = [
                [
                    tile(
                        next(shown), cell, datetime(2027, month, 21, hour).timestamp(), light, bits
                    )
                    for month, light in columns
                ]
                for hour in HOURS
            ]
            path = FOLDER / f"{size}-{f'{bits}-bits' if bits else 'screen'}.png"
            Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(path)
            print(path.name)
