"""Loading plugins, and running them within limits."""
