"""Each setting is declared once. Flags, the config file and the remotes use that declaration."""
