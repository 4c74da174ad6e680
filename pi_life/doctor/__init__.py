"""Finds why a wall is dark or flickers."""
