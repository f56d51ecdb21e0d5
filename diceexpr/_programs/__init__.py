"""From a whole text to its outputs: statements, definitions, packs and whole-text dialects."""
