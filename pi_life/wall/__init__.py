"""This package runs the wall. Callers supply the time, so a test can simulate a day in seconds."""
