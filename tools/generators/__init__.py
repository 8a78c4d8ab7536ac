"""Generators of Gezi's tables and unrolled assembly; tools/generate.py runs them."""
