"""Runs programs for Linux on AArch64 in QEMU's user mode."""

from rigs.emulators.aarch64 import Processor

from .builds import Emulated


class Aarch64(Emulated):
    def __init__(self, preset, cpu):
        super().__init__(preset, "aarch64", wrapper=tuple(Processor(cpu).qemu()))
        self.cpu = cpu

    def __str__(self):
        return f"{self.preset}-{self.cpu}"
