"""This package drives HUB75 LED panels with either of two drivers, and checks the setup first."""
