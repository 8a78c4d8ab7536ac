"""The FPGA cores in simulation."""
