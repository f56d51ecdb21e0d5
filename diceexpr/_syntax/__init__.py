"""From the text of one roll to its tree."""
