"""A strategy as a player would write it on a card."""
