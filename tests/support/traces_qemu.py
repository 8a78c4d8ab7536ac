"""The tracers for the machine code of RISC-V and AArch64, in QEMU."""

from functools import partial

from elftools.elf.elffile import ELFFile

from rigs.emulators import aarch64 as aarch64_machine
from rigs.emulators import riscv as riscv_machine

from . import riscv
from .builds import FLAGS, ROOT, archives
from .traces import TRACED, Tracer

# Each encoding of a nop, and the breakpoint of the same length that replaces it.
BREAKS = {"0100": "0290", "13000000": "73001000", "1f2003d5": "000020d4"}


def break_at_marks(program):
    """Turns the nop at each declassification into a breakpoint. Returns lengths by address."""
    lengths = {}
    with program.open("r+b") as file:
        elf = ELFFile(file)
        for symbol in list(elf.get_section_by_name(".symtab").iter_symbols()):
            if symbol.name.startswith("gezi_public."):
                [offset] = elf.address_offsets(symbol["st_value"])
                file.seek(offset)
                code = file.read(4).hex()
                [new] = [new for nop, new in BREAKS.items() if code.startswith(nop)]
                file.seek(offset)
                lengths[symbol["st_value"]] = file.write(bytes.fromhex(new))
    return lengths


class QemuTracer(Tracer):
    def __init__(self, program, processor):
        lengths = break_at_marks(program)
        super().__init__(program, processor, records_accesses=True)
        self.vectors = self.place(512)
        for name, address in self.symbols:
            if name.startswith("gezi_public."):
                self.actions[address] = partial(self.mark, name.split(".")[2:], lengths[address])

    def mark(self, names, length):
        self.turn_public(names)
        self.registers["pc"] += length

    def get_register(self, name):
        return self.registers[name]

    def set_register(self, name, value):
        self.registers[name] = value

    def scratch_registers(self):
        scalars = [self.registers[name] for name in self.scratch]
        if self.has_vectors:
            self.call("copy_vectors", self.vectors, 128)
        return scalars, self.read(self.vectors, 512)


class RiscvTracer(QemuTracer, riscv_machine.Machine):
    scratch = tuple(name for name in riscv_machine.NAMES if name[0] in "at" and name != "tp")

    def __init__(self, folder, preset, *planted):
        processor, platform = (
            riscv_machine.Processor(preset),
            ("-DTEST_WITHOUT_MAIN", riscv.PLATFORM),
        )
        inputs = *FLAGS, *platform, *TRACED, *planted, *archives(preset, "secrets")
        super().__init__(processor.link_idle(folder / "traced.elf", *inputs), processor)
        self.has_vectors = processor.has("v")


class Aarch64Tracer(QemuTracer, aarch64_machine.Machine):
    scratch, has_vectors = aarch64_machine.NAMES[:19], True

    def __init__(self, folder, preset, cpu, *planted):
        processor, platform = (
            aarch64_machine.Processor(cpu),
            ("-DTEST_WITHOUT_MAIN", ROOT / "tests/c/hosted.c"),
        )
        inputs = *FLAGS, *platform, *TRACED, *planted, *archives(preset, "secrets")
        super().__init__(processor.link_idle(folder / "traced.elf", *inputs), processor)
