"""What is on a board: the census, names, what is rare, and the field guide."""
