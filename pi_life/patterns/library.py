"""This module finds patterns by name, among the built-in ones and the owner's files."""

import copy
import itertools
import logging
import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from pi_life.errors import InputError, printable, spelt, suggestion
from pi_life.grid import MOST_BOARD_CELLS, Shape
from pi_life.objects.apgcode import cells_of_apgcode, is_apgcode
from pi_life.objects.names import NAMES, apgcode_named, in_full, name_or_apgcode
from pi_life.patterns.classics import CLASSICS, KINDS
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.pattern_file import LONGEST_NAME_CHARACTERS
from pi_life.patterns.reader import name_of_file, parse_pattern, read_file
from pi_life.system import journal
from pi_life.system.command_line import as_typed

MOST_FILES = 500  # all are checked at the start, and the first frame waits for that
_CATAGOLUE_LINK = re.compile(
    r"(https?://)?catagolue\.[a-z.]+/object/(?P<code>\w+)(/(?P<rule>[\w-]+))?/?([?#].*)?", re.I
)

log = logging.getLogger(__name__)


class Card(NamedTuple):
    """A summary of a pattern without its cells, which are read only when they are wanted."""

    kind: str
    shape: Shape
    population: int
    rule: str
    path: Path | None = None

    @property
    def plain_rule(self) -> str:
        """The pattern's rule without any grid suffix, such as ":T64,32"."""
        return self.rule.partition(":")[0]

    @classmethod
    def of(cls, pattern: Pattern, kind: str = "yours", path: Path | None = None) -> Self:
        population = int(np.count_nonzero(pattern.cells))
        return cls(kind, pattern.cells.shape, population, pattern.rule, path)


class Library:
    def __init__(self, folder: Path | None, must_exist: bool = False) -> None:
        self.cards = {name: Card.of(pattern, KINDS[name]) for name, pattern in CLASSICS.items()}
        self._in_use = dict(CLASSICS)
        self._read_again = lru_cache(maxsize=2)(_usable_pattern)
        for path in _files_in(folder, must_exist) if folder else ():
            try:
                self._add(path, _usable_pattern(path))
            except PatternError as error:
                log.warning("Skipped %s. %s", printable(path.name), error)
            except Exception as error:  # a bug in a reader must not stop the wall
                log.warning("Skipped %s: %s", printable(path.name), printable(repr(error)))

    @property
    def files(self) -> list[Path]:
        return [card.path for card in self.cards.values() if card.path]

    def find(self, wanted: str) -> Pattern:
        """Return the pattern for a name, an object code or a file. Remember a file for reuse."""
        is_named = apgcode_named(wanted) and not os.path.isfile(wanted)
        if self._listed(wanted) or is_named or _is_a_code(wanted):
            return self.named(wanted)[1]
        is_path = os.sep in wanted or "." in wanted
        if not is_path and not os.path.isfile(wanted):
            raise PatternError(
                f"There is no pattern or file called '{printable(wanted)}'."
                f"{suggestion(wanted, self.cards)} To list the patterns: {as_typed('patterns')}"
            )
        path = Path(os.path.expanduser(wanted))
        pattern = read_file(path)
        self._in_use[self._add(path, pattern)] = pattern
        return pattern

    def named(self, wanted: str) -> tuple[str, Pattern]:
        """Look up a pattern and its proper name by name or object code. File paths are not read."""
        if name := self._listed(wanted):
            return name, self._in_use.get(name) or self._read_again(self.cards[name].path)
        if link := _CATAGOLUE_LINK.fullmatch(wanted.strip()):
            pattern = replace(_decoded(link["code"].lower()), rule=link["rule"] or "B3/S23")
            return pattern.name, pattern
        if code := wanted.lower() if is_apgcode(wanted) else apgcode_named(wanted):
            return name_or_apgcode(code), _decoded(code)
        near = suggestion(wanted, [*self.cards, *NAMES.values()])
        raise PatternError(f"There is no pattern called '{printable(wanted)}'.{near}")

    def file_of(self, wanted: str) -> Path | None:
        """Return the file that a pattern came from, or None if built in or made from a code."""
        if name := self._listed(wanted):
            return self.cards[name].path
        path = Path(os.path.expanduser(wanted))
        return (
            None if _is_a_code(wanted) or (apgcode_named(wanted) and not path.is_file()) else path
        )

    def add_spare(self, wanted: str, content: bytes) -> Pattern:
        """Add and return a pattern from a saved copy of its file, since the file may be gone."""
        pattern = parse_pattern(content, wanted, name_of_file(wanted))
        if not self._listed(wanted):
            self._in_use[self._add(Path(wanted), pattern)] = pattern
        return pattern

    def _listed(self, wanted: str) -> str | None:
        return spelt(in_full(wanted), self.cards)

    def _is_free(self, name: str, path: Path) -> bool:
        holder = self._listed(name)
        return self.cards[holder].path == path if holder else name != "random"

    def _add(self, path: Path, pattern: Pattern) -> str:
        numbered = (f"{number} {path.name}" for number in itertools.count(2))
        choices = itertools.chain([name_of_file(path), path.name], numbered)
        names = (printable(choice, LONGEST_NAME_CHARACTERS) for choice in choices)
        name = next(name for name in names if self._is_free(name, path))
        self.cards[name] = Card.of(pattern, path=path)
        return name


def read_pattern(wanted: str | os.PathLike[str]) -> Pattern:
    """Return the pattern in a file, or the one with that name, apgcode or Catagolue link."""
    if isinstance(wanted, str) and not os.path.exists(wanted):
        return copy.deepcopy(Library(None).find(wanted))  # the caller may change its cells
    return read_file(wanted)


def _is_a_code(wanted: str) -> bool:
    return is_apgcode(wanted) or bool(_CATAGOLUE_LINK.fullmatch(wanted.strip()))


def _usable_pattern(path: Path) -> Pattern:
    journal.ask_for_more_time()  # a small Pi needs seconds for the largest
    pattern = read_file(path)
    pattern.laws()
    if pattern.cells.size > MOST_BOARD_CELLS:
        raise PatternError("it is larger than any board")
    return pattern


def _decoded(code: str) -> Pattern:
    try:  # its edges wrap, as the classics' do
        return Pattern(cells_of_apgcode(code), name=name_or_apgcode(code), edges="wrap")
    except InputError as error:
        raise PatternError(str(error)) from None


def _files_in(folder: Path, must_exist: bool) -> list[Path]:
    try:
        visible = (path for path in folder.iterdir() if not path.name.startswith("."))
        paths = sorted(filter(os.path.isfile, visible))
    except OSError as error:
        if must_exist or not isinstance(error, FileNotFoundError):
            log.warning("Skipped the patterns in %s: %s.", folder, error.strerror)
        return []
    if len(paths) > MOST_FILES:
        log.warning("%s has %d files. Only the first %d are used.", folder, len(paths), MOST_FILES)
    return paths[:MOST_FILES]
