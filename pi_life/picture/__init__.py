"""From a board to a frame. Dimming happens here, so that every display agrees."""
