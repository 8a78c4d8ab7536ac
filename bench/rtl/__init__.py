"""Cycles, area and clock rate of the FPGA cores."""
