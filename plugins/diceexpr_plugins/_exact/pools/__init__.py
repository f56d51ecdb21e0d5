"""Pools of dice and cards, and the one pass over their faces that answers any question."""
