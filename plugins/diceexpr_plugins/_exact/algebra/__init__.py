"""Tables, sums, keep and drop, and explosions: mathematics that knows no tree."""
