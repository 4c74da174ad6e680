"""The wall's twin on the desktop: a pygame window with a mock knob and pad."""
