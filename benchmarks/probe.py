"""Runs the real command, and answers questions about it on stdin. Times are monotonic."""

import collections
import json
import sys
import threading
import time

from pi_life.cli import main
from pi_life.wall.loop import Loop

frames, ticks, shown = collections.deque(maxlen=10_000), collections.deque(maxlen=10_000), {}
drawn = threading.Event()
real_run = Loop.run


def watched_run(loop, last_tick):
    def listener(wall, _now):
        frame, now = loop.frame, time.monotonic()
        if frame is not shown.get("frame"):
            frames.append(now)
            if (
                wall.world.board.fresh is not None
                and wall.changes != shown.get("stamp", (None,))[0]
            ):
                shown["stamp"] = wall.changes, now
        if "wall" in shown and wall.world.board.generation != shown["wall"].world.board.generation:
            ticks.append(now)
        shown.update(frame=frame, wall=wall)
        drawn.set()
        return float("inf")

    def counting(command, now):
        shown["commands"] = shown.get("commands", 0) + 1
        apply(command, now)

    apply, loop.wall.apply = loop.wall.apply, counting
    loop.listeners.append(listener)
    real_run(loop, last_tick)


def pin(number):
    from gpiozero import Device

    return Device.pin_factory.pin(number)


def first_frame():
    drawn.wait()
    return frames[0]


def last_stamp():
    return shown.get("stamp", (0, 0))[1]


def press():
    pressed = time.monotonic()
    pin(19).drive_high()
    time.sleep(0.06)
    pin(19).drive_low()
    return last_stamp() - pressed


def spin():
    """500 detents at 100 a second, back and forth. How many arrived?"""
    time.sleep(0.1)  # or the release of the last press may be counted
    before, start = shown.get("commands", 0), time.monotonic()
    for edge in range(2000):
        time.sleep(max(0, start + edge / 400 - time.monotonic()))
        line = pin((16, 26)[(edge + edge // 80) % 2])
        (line.drive_low if edge % 4 < 2 else line.drive_high)()
    time.sleep(0.1)
    return shown["commands"] - before


def tick_times():
    return list(ticks)


def frame_times():
    return list(frames)


def answer():
    for question in sys.stdin:
        print(json.dumps(globals()[question.strip()]()), flush=True)


Loop.run = watched_run
threading.Thread(target=answer, daemon=True).start()
main()
