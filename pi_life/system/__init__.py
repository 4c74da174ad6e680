"""This package deals with the operating system: files, users, systemd and the Pi's setup."""
