"""Each setting is declared once. Flags, the config file, the remotes and their errors follow."""
