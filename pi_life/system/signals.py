"""This module handles stop signals such as Ctrl-C. It loads first, so it must import quickly."""

import signal
from collections.abc import Callable


def on_stop(stop: Callable[[int], object]) -> None:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Windows has no SIGHUP, and under nohup it must stay ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda received, _frame: stop(received))
