"""The C library and the command, timed on this machine against other libraries."""
