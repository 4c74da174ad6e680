"""Each setting is declared once, and that one declaration serves flags, config file and phone."""
