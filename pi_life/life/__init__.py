"""This package holds the board and the timeline that changes it. It uses no clock and no files."""
