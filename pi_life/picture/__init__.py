"""This package turns a board into a frame. It does the dimming, so that all displays agree."""
