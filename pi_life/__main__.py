import os
import signal
import sys


def main() -> None:
    # Imports take seconds on a small Pi. A stop, then or later, tidies up and shows no traceback.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core

    from pi_life import cli

    cli.main(prog_name="pi-life")


if __name__ == "__main__":
    main()
