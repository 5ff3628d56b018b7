"""`bpp play`: the table in a terminal."""
