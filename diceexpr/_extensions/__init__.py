"""What plugins can register, loading each one alone, and running their code safely."""
