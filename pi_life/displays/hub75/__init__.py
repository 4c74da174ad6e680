"""HUB75 panels: their pins, the checks before a start, and the two drivers."""
