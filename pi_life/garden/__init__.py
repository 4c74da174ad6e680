"""Keeps the board lively by the rules alone, with one small stamp shortly before each lull."""
