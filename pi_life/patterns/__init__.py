"""Patterns: the file formats of the Life community, and the library that a touch draws on."""
