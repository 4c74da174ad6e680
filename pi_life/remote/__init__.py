"""This package lets a phone or Home Assistant control the wall, each from its own thread."""
