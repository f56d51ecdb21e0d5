"""The exact solver, for the built-in plugins to share. This is not a plugin."""
