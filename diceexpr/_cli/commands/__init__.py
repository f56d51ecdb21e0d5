"""One module for each core command, imported only when it is used."""
