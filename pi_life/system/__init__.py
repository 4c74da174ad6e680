"""The machine under the wall: its files, its users, systemd and what can be wrong with it."""
