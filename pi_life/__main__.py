import io
import os
import sys

from pi_life.system.signals import on_stop


def main() -> None:
    # Imports take seconds on a small Pi, so handle stop signals first, to avoid a traceback.
    on_stop(lambda number: sys.exit(128 + number))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the locale lacks
        sys.stdout.reconfigure(errors="replace")

    from pi_life import cli

    cli.main(prog_name="pi-life")


if __name__ == "__main__":
    main()
