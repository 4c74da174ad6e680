"""Runs the wall on a virtual clock, as fast as it goes, into a file."""

MOST_TICKS = 10_000_000
