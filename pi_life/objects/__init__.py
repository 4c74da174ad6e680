"""This package finds and names the objects on a board, and records the rare ones."""
