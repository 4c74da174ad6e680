"""This package simulates the wall in a desktop window, with a mock knob and touch pad."""
