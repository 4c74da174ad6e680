"""What makes one future better than another. All worth is in ticks of liveliness."""

from collections.abc import Callable, Iterable

from pi_life.objects.sightings import Sighting

_SIGHTING_WORTH_TICKS = 2000
_LONG_SIGHTING_TICKS = 250  # one that lasts so long is worth half as much again
_NOVEL_AFTER_TICKS = 18_000  # a kind that has been away so long is worth twice as much
_WORTH_IN_THE_DARK = 0.3  # of its worth on a wall that is lit

# A sighting is paid for with a shorter future, and so with more stamps. These keep them seldom.
_TICKS_A_STAMP = 1450
_MOST_TICKS_IN_HAND = 2800
_LEAST_EAGERNESS = 0.15
_SEARCH_TICKS = 1200  # that it takes to have a good chance of finding one


class Worth:
    def __init__(self, generation: int, is_lit_at: Callable[[int], bool]) -> None:
        self._is_lit_at = is_lit_at
        self._last_seen: dict[str, int] = {}
        self._stamped_at, self._ticks_in_hand = generation, 0

    def note_stamp(self, generation: int, sightings: Iterable[Sighting]) -> None:
        """With the sightings that it will bring."""
        self._ticks_in_hand = self._in_hand_after_a_stamp_at(generation)
        self._stamped_at = generation
        self._last_seen |= {s.track.found.apgcode: s.first for s in sightings}

    def worth(self, sightings: Iterable[Sighting], stamp_at: int) -> float:
        eagerness = 1 + self._in_hand_after_a_stamp_at(stamp_at) / _MOST_TICKS_IN_HAND
        return max(eagerness, _LEAST_EAGERNESS) * sum(map(self._worth_of, sightings))

    def next_stamp_to_spare(self, generation: int, coming: Iterable[Sighting]) -> int:
        """When it could seek another sighting with no lull in view, having let these be seen."""
        affordable = self._stamped_at + _TICKS_A_STAMP - self._ticks_in_hand
        seen = (min(s.last, s.first + _LONG_SIGHTING_TICKS) for s in coming)
        return max(affordable, generation + _SEARCH_TICKS, *seen)

    def _worth_of(self, sighting: Sighting) -> float:
        last_seen = self._last_seen.get(sighting.track.found.apgcode)
        away = _NOVEL_AFTER_TICKS if last_seen is None else sighting.first - last_seen
        novelty = 1 + min(max(away / _NOVEL_AFTER_TICKS, 0), 1)
        length = 1 + min((sighting.last - sighting.first) / _LONG_SIGHTING_TICKS, 1) / 2
        light = 1 if self._is_lit_at(sighting.first) else _WORTH_IN_THE_DARK
        return _SIGHTING_WORTH_TICKS * novelty * length * light

    def _in_hand_after_a_stamp_at(self, generation: int) -> int:
        ticks = self._ticks_in_hand + (generation - self._stamped_at) - _TICKS_A_STAMP
        return min(max(ticks, -_MOST_TICKS_IN_HAND), _MOST_TICKS_IN_HAND)
