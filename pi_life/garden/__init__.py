"""Keeps the board lively by the rules alone, and picks futures in which rare things arise."""
