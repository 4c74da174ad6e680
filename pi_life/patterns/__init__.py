"""This package reads the Life community's pattern files, and holds the library of patterns."""
