"""The rules of dice that more than one built-in plugin needs. This is not a plugin."""
