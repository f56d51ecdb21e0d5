"""What plugins return, as plain data."""
