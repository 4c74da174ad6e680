"""This package turns a board into an image, and dims it here so that all displays look alike."""
