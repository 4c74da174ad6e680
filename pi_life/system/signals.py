"""The signals that ask a program to stop. It loads quickly, since it is the first to be needed."""

import signal
from collections.abc import Callable


def on_stop(stop: Callable[[int], object]) -> None:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Windows has no hang-up, and nohup has it ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda received, _frame: stop(received))
