"""This package keeps the board lively with small stamps, chosen so that rare objects arise."""
