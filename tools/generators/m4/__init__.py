"""Generators of the Cortex-M4 kernels."""
