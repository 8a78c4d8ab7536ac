"""Links the C tests for RISC-V, and runs them in QEMU's user mode."""

from functools import cache

from rigs.emulators.riscv import Processor

from .builds import FLAGS, ROOT, Emulated, archives, build, own_file

PLATFORM = ROOT / "tests/c/bare/riscv.c"


def link(preset, name, output, *extra):
    """Links a C test. Objects in `extra` replace the library's own."""
    return Processor(preset).link(output, *FLAGS, PLATFORM, *extra, *archives(preset, name))


@cache
def linked(preset, name):
    return link(preset, name, own_file(build(preset), f"{name}.elf"))


class Riscv(Emulated):
    """The processor has only the preset's extensions, and stops at a misaligned access."""

    def __init__(self, preset, vlen=128):
        self.processor = Processor(preset, vlen)
        super().__init__(preset, "rvv" if self.processor.has("v") else "riscv")

    def __str__(self):
        return self.preset + f"-{self.processor.vlen}" * self.processor.has("v")

    def program(self, name):
        return linked(self.preset, name)

    def attempt(self, program, stdin=b"", watches=True):
        return super().attempt(program, stdin, self.processor.qemu(*["accesses=on"] * watches))
