"""The field guide: what has been seen on the wall."""
