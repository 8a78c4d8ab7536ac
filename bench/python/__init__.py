"""The Python package, timed against other packages and against the C library."""
