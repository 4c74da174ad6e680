"""Prints what the service needs from PyPI: the project's list and any extras named, less pygame."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
requirements = [line for line in project["dependencies"] if not line.startswith("pygame")]
for extra in sys.argv[1:]:
    requirements += project["optional-dependencies"][extra]
print(*requirements, sep="\n")
