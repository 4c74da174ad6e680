"""This package reads the knob and the touch pad, and decides what their input means."""
