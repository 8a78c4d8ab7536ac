"""Plays the scenes on RISC-V's machine code, in QEMU."""

from functools import partial

from elftools.elf.elffile import ELFFile
from riscv_machine import NAMES, Machine, Processor

from .riscv import FLAGS, PLATFORM, archives
from .scenes import SCENES, Player

SCRATCH = [name for name in NAMES if name[0] in "at" and name != "tp"]
BREAKS = {b"\x01\x00": b"\x02\x90", b"\x13\x00\x00\x00": b"\x73\x00\x10\x00"}  # for each nop


def break_at_marks(program):
    """Returns the length of each mark, by its address."""
    lengths = {}
    with program.open("r+b") as file:
        elf = ELFFile(file)
        for symbol in list(elf.get_section_by_name(".symtab").iter_symbols()):
            if symbol.name.startswith("gezi_public."):
                [offset] = elf.address_offsets(symbol["st_value"])
                file.seek(offset)
                code = file.read(4)
                [new] = [new for nop, new in BREAKS.items() if code.startswith(nop)]
                file.seek(offset)
                lengths[symbol["st_value"]] = file.write(new)
    return lengths


class Stage(Player, Machine):
    def __init__(self, folder, preset, *planted):
        processor, program = Processor(preset), folder / "scenes.elf"
        inputs = *FLAGS, "-DON_STAGE", PLATFORM, *SCENES, *planted, *archives(preset, "secrets")
        lengths = break_at_marks(processor.link_stage(program, *inputs))
        super().__init__(program, processor, records_accesses=True)
        self.vectors = self.place(32 * processor.vlen // 8)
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
        scalars, length = [self.registers[name] for name in SCRATCH], self.processor.vlen
        if self.processor.has("v"):
            self.call("copy_vectors", self.vectors, length)
        return scalars, self.read(self.vectors, 4 * length)
