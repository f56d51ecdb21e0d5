"""The one way in: from text to a plugin, and back with a result, within limits."""
