"""This package holds Life's rules and computes generations. It uses no clock and no files."""
