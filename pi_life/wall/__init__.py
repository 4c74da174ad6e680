"""This package runs the wall. Time is passed in, so a test can simulate a day in seconds."""
