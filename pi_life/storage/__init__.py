"""This package saves, loads, backs up and restores the wall."""
