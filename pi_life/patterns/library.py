"""The patterns that can be asked for by name: the classics, and the files in the owner's folder."""

import logging
import os
from pathlib import Path

from pi_life.arrays import MOST_BOARD_CELLS
from pi_life.engine.apgcode import cells_of_apgcode, is_apgcode
from pi_life.errors import InputError, printable, spelt, suggestion
from pi_life.patterns.classics import CLASSICS
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.reader import parse_pattern, read_pattern

MOST_FILES = 500  # all are read at the start, and the first frame waits for that

log = logging.getLogger(__name__)


class Library:
    def __init__(self, folder: Path) -> None:
        self.patterns = dict(CLASSICS)
        self._paths: dict[str, Path] = {}
        for path in _files_in(folder):
            try:
                pattern = read_pattern(path)
                pattern.laws()
                if pattern.cells.size > MOST_BOARD_CELLS:
                    raise PatternError("it is larger than any board")
            except PatternError as error:
                log.warning("Skipped %s. %s", printable(path.name), error)
            else:
                self._add(path, pattern)

    def find(self, wanted: str) -> Pattern:
        """By name or apgcode, or from a file, which then joins the library."""
        if spelt(wanted, self.patterns) or is_apgcode(wanted):
            return self.named(wanted)[1]
        is_path = os.sep in wanted or "." in wanted
        if not is_path and not os.path.isfile(wanted):
            raise PatternError(
                f"There is no pattern or file called '{printable(wanted)}'."
                f"{suggestion(wanted, self.patterns)} 'pi-life patterns' lists the patterns."
            )
        path = Path(os.path.expanduser(wanted))
        pattern = read_pattern(path)
        self._add(path, pattern)
        return pattern

    def name_of(self, wanted: str) -> str:
        """The name as the library spells it."""
        return self.named(wanted)[0]

    def named(self, wanted: str) -> tuple[str, Pattern]:
        """By name or apgcode, with its proper spelling. For a remote, which may not open a file."""
        if name := spelt(wanted, self.patterns):
            return name, self.patterns[name]
        if is_apgcode(wanted):
            return wanted.lower(), _decoded(wanted.lower())
        near = suggestion(wanted, self.patterns)
        raise PatternError(f"There is no pattern called '{printable(wanted)}'.{near}")

    def file_of(self, wanted: str) -> Path | None:
        """Of a pattern that has been found. None for a built-in one or an apgcode."""
        if name := spelt(wanted, self.patterns):
            return self._paths.get(name)
        return None if is_apgcode(wanted) else Path(os.path.expanduser(wanted))

    def add_spare(self, wanted: str, content: bytes) -> Pattern:
        """From a copy of a file that may be gone."""
        pattern = parse_pattern(content, wanted, Path(wanted).stem)
        if not spelt(wanted, self.patterns):
            self._add(Path(wanted), pattern)
        return pattern

    def _add(self, path: Path, pattern: Pattern) -> None:
        taken = path.stem in self.patterns or path.stem == "random"
        name = printable(path.name if taken else path.stem)
        self.patterns[name], self._paths[name] = pattern, path


def _decoded(code: str) -> Pattern:
    try:
        return Pattern(cells_of_apgcode(code), name=code, edges="wrap")  # as the classics are
    except InputError as error:
        raise PatternError(str(error)) from None


def _files_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(p for p in folder.iterdir() if p.is_file() and not p.name.startswith("."))
    except FileNotFoundError:
        return []
    except OSError as error:
        log.warning("Skipped the patterns in %s: %s", folder, error.strerror)
        return []
    if len(paths) > MOST_FILES:
        log.warning("%s has %d files. Only the first %d are used.", folder, len(paths), MOST_FILES)
    return paths[:MOST_FILES]
