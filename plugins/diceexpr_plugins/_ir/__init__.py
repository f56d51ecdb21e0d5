"""A tree as named rolls and pure functions of them, in the order that is cheapest to work out."""
