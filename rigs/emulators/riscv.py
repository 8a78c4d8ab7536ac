"""RISC-V processors in QEMU."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rigs import ROOT
from rigs.cycles.c908 import Model
from rigs.emulators import qemu
from rigs.emulators.machine import Cost, Run

TOOLS = "riscv64-unknown-elf-"
NAMES = [
    *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
    *(f"a{n}" for n in range(8)),
    *(f"s{n}" for n in range(2, 12)),
    *("t3", "t4", "t5", "t6", "pc"),
]


@dataclass(frozen=True)
class Processor:
    """A processor with only the extensions in its name, which is a preset's, such as rv32imbv."""

    name: str
    vlen: int = 128

    @property
    def xlen(self) -> int:
        return int(self.name[2:4])

    def has(self, letter: str) -> bool:
        return letter in self.name[6:].partition("-")[0]

    def qemu(self, *plugin_options: str) -> list[str]:
        cpu = [f"rv{self.xlen},zba=false,zbc=false,zbs=false,zbb={str(self.has('b')).lower()}"]
        if self.has("v"):
            cpu += [f"v=true,vlen={self.vlen},vext_spec=v1.0,rvv_ta_all_1s=true,rvv_ma_all_1s=true"]
        return [
            f"qemu-riscv{self.xlen}",
            "-cpu",
            ",".join(cpu),
            *qemu.plugin(plugin_options),
        ]

    def link(self, output: Path, *inputs: str | Path) -> Path:
        """Links with picolibc's release build: its default memcpy and memset go byte by byte."""
        abi = "ilp32" if self.xlen == 32 else "lp64"
        flags = f"-march=rv{self.xlen}im{'ac' * self.has('c')}", f"-mabi={abi}", "-mcmodel=medany"
        libc = "--specs=picolibc.specs", "--picolibc-buildtype=release", "-nostartfiles"
        script = f"-T{ROOT / 'rigs/emulators/riscv.ld'}"
        subprocess.check_call([f"{TOOLS}gcc", *flags, *libc, script, *inputs, "-o", output])
        return output

    def link_idle(self, output: Path, *inputs: str | Path) -> Path:
        return self.link(
            output, ROOT / "rigs/emulators/riscv_idle.S", "-Wl,-u,copy_vectors,-u,arena", *inputs
        )


class Machine(qemu.Machine):
    names, arguments, link_register = NAMES, NAMES[10:18], "ra"

    def __init__(self, program: Path, processor: Processor, records_accesses: bool = False) -> None:
        super().__init__(program, processor, records_accesses)
        self.processor = processor

    @cached_property
    def model(self) -> Model:
        command = [f"{TOOLS}objdump", "--disassemble", "--no-show-raw-insn", str(self.program)]
        return Model(subprocess.check_output(command, text=True), self.processor.xlen)

    def cost(self, run: Run) -> Cost:
        cost, starts = Cost(0, Counter(), Counter()), dict(self.functions)
        for address, times, instructions, cycles in self.model.blocks(run.events.tolist()):
            name = self.function_at(address)
            cost.instructions += times * instructions
            cost.cycles[name] += times * cycles
            cost.calls[name.partition(".")[0]] += times * (address in starts)
        return cost
