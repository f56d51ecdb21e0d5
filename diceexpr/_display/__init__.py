"""What people look at: lines for a terminal, chart files and notebook output.

Start-up time matters, so rich, FLINT and matplotlib are imported only where they are used.
"""
