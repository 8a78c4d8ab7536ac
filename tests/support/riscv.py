"""Links the C tests for RISC-V, and runs them in QEMU's user mode."""

import subprocess
from functools import cache

from riscv_machine import Processor

from .builds import ROOT, Target, build, own_file

PLATFORM = ROOT / "tests/bare/riscv.c"
FLAGS = "-O2", "-Wall", "-Wextra", "-Werror", *(f"-I{ROOT / part}" for part in ("src", "include"))


def archives(preset, name):
    return build(preset) / f"tests/c/lib{name}_objects.a", build(preset) / "libgezi.a"


def link(preset, name, output, *extra):
    """Objects in `extra` take the place of the library's."""
    return Processor(preset).link(output, *FLAGS, PLATFORM, *extra, *archives(preset, name))


@cache
def linked(preset, name):
    return link(preset, name, own_file(build(preset), f"{name}.elf"))


class Emulated(Target):
    def attempt(self, program, stdin=b"", wrapper=None):
        command = [*(wrapper or self.wrapper), program]
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=900)
        return result.returncode == 0, (result.stdout + result.stderr).decode()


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
