"""Plays the scenes of tests/c/secrets.h on the Cortex-M4's machine code, in Unicorn."""

import itertools
import re
from dataclasses import dataclass
from functools import partial

import numpy as np
from m4_machine import SCRATCH, Machine, recorder
from unicorn import UC_HOOK_CODE
from unicorn import arm_const as arm

from .builds import ROOT, run
from .cortex_m4 import link

REGISTERS = {f"r{n}": arm.UC_ARM_REG_R0 + n for n in range(13)}
REGISTERS |= {"sl": REGISTERS["r10"], "fp": REGISTERS["r11"], "ip": REGISTERS["r12"]}
REGISTERS |= {"lr": arm.UC_ARM_REG_LR, "sp": arm.UC_ARM_REG_SP}
VISITED = 255
NAMED = f"({'|'.join(REGISTERS)})\\b"
ACCESS = re.compile(
    rf"(?m)^ *(\w+):\t(?:v?(?:ld|st)m\S*\t{NAMED}|[^@;\n]*\[(?:{NAMED}|pc)(?:, {NAMED})?)"
)


def pointer_table(program):
    """For each halfword of code, the registers from which its instruction forms an address."""
    table = np.zeros((2 << 20, 2), np.uint8)
    listing = run("arm-none-eabi-objdump", "--disassemble", "--no-show-raw-insn", program)
    for address, *names in ACCESS.findall(listing):
        for i, name in enumerate(filter(None, names)):
            table[int(address, 16) // 2, i] = REGISTERS[name]
    return table


@dataclass
class Scene:
    index: int
    algorithm: str
    calls: dict[str, int]
    secrets: list[tuple[int, int]]


class Stage(Machine):
    def __init__(self, folder, preset, *planted):
        extra = ROOT / "tests/bare/scenes.c", "-Wl,--wrap=gezi_platform_entropy,-u,set_scene"
        program = link(preset, "secrets", folder / "scenes.elf", *extra, *planted)
        super().__init__(program)
        self.pointers = pointer_table(program)
        self.recording.pointers = self.pointers.ctypes.data
        self.actions = {}
        self.recording.visit = type(self.recording.visit)(lambda at: self.actions[at]())
        self.record(UC_HOOK_CODE, recorder().record_pointers)
        self.public, self.replay = [], None
        for name, address in self.symbols:
            if name.startswith("gezi_public."):
                self.at(address & ~1, self.turn_public, [REGISTERS[r] for r in name.split(".")[2:]])

    def at(self, address, action, *arguments):
        """A hook of Unicorn's for each would slow every instruction down."""
        self.pointers[address // 2] = VISITED
        self.actions[address] = partial(action, *arguments)

    def turn_public(self, names):
        """The mark names a value, or an address and a length. A replay gets the first run's."""
        operands = self.registers(names)
        own = self.read(*operands) if len(names) == 2 else operands[0]
        if self.replay is None:
            self.public.append(own)
        elif len(names) == 2:
            self.engine.mem_write(operands[0], next(self.replay, own))
        else:
            self.engine.reg_write(names[0], next(self.replay, own))

    def text(self, address):
        return self.read(address, 64).partition(b"\0")[0].decode()

    def set_scene(self, index, variant):
        if not self.call("set_scene", self.address["scene"], index, variant).result:
            return None
        algorithm, calls, *secrets = self.words(self.address["scene"], 18)
        rows = itertools.takewhile(
            lambda row: row[0], (self.words(at, 2) for at in itertools.count(calls, 12))
        )
        spans = [span for span in zip(secrets[::2], secrets[1::2], strict=True) if span[1]]
        return Scene(index, self.text(algorithm), {self.text(name): f for name, f in rows}, spans)

    def scenes(self):
        return itertools.takewhile(bool, (self.set_scene(i, 0) for i in itertools.count()))

    def differences(self, scene, names):
        """Runs each call twice with different secrets, and names all else that differs."""
        start = self.address["data_start"]
        memory = self.read(start, self.address["bss_end"] - start)
        others = [self.read(*span) for span in self.set_scene(scene.index, 1).secrets]
        for name in names:
            runs, self.public = [], []
            for is_replay in False, True:
                self.engine.mem_write(start, memory)
                for (address, _), other in zip(scene.secrets * is_replay, others, strict=False):
                    assert self.read(address, len(other)) != other
                    self.engine.mem_write(address, other)
                self.engine.mem_write(self.address["entropy_label"], bytes([0, 9, is_replay]))
                self.replay = iter(self.public) if is_replay else None
                runs.append((self.call(scene.calls[name]), self.registers(SCRATCH)))
            self.replay = None
            yield from (f"{scene.algorithm} {name}: {what}" for what in self.compare(*runs))

    def compare(self, first, second):
        (a, a_registers), (b, b_registers) = first, second
        if not np.array_equal(a.events, b.events):
            shared = min(len(a.events), len(b.events)) - 1
            at = np.argmax(np.append(a.events[:shared] != b.events[:shared], True))
            kind = "branch" if a.events[at] % 2**32 else "address"
            block = next(int(event) for event in a.events[at - 1 :: -1] if event % 2**32)
            yield f"a secret {kind} in {self.function_at(block >> 32)}"
        elif a.stack != b.stack:
            places = [
                i
                for i, (x, y) in enumerate(zip(a.stack[::-1], b.stack[::-1], strict=False))
                if x != y
            ]
            yield f"a secret on the stack, at depths {places[:1] + places[-1:]} of {len(a.stack)}"
        elif a_registers != b_registers:
            yield "a secret in a register"
