"""The knob and the pad: what their turns and presses mean, and how they are wired."""
