"""The measurements in docs/performance.md. They borrow the tests' stand-in driver and rig."""

import sys
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))
