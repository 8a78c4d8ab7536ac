"""Emulated processors, on which Python calls single functions of a program and records them."""
