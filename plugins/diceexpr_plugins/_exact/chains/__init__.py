"""Loops and games as Markov chains: forward for the odds, and backward for the worth."""
