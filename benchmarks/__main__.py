"""make bench ARGS="engine gardener": the named tables, or all the usual ones."""

import importlib
import os
import sys
import tempfile

from benchmarks import TESTS

USUAL = ["engine", "gardener", "wall", "window", "remote", "sizes"]
ON_REQUEST = ["slow", "kinds", "month", "plot", "sheets", "current"]

names = sys.argv[1:] or USUAL
if unknown := set(names) - {*USUAL, *ON_REQUEST}:
    sys.exit(f"No such benchmark: {', '.join(unknown)}. There are: {' '.join(USUAL + ON_REQUEST)}")
os.environ["GPIOZERO_PIN_FACTORY"] = "mock"
os.environ["PYTHONPATH"] = os.pathsep.join([str(TESTS / "standin"), str(TESTS.parent)])
for name in names:
    benchmark = importlib.import_module(f"benchmarks.{name}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CONFIGURATION_DIRECTORY"] = os.environ["STATE_DIRECTORY"] = folder
        os.chdir(folder)
        print(f"\n## {benchmark.__doc__}\n")
        benchmark.main()
        os.chdir(TESTS)
