"""What evaluators and transformers return."""
