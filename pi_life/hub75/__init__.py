"""HUB75 panels: their settings, pins, luminance curve and driver."""
