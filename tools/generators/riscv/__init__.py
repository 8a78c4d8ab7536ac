"""The RISC-V kernels. All are written as plain sequences, which schedule.py then orders."""
