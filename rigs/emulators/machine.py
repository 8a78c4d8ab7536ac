"""The base of the emulated processors: each can call a program's function and record the run."""

import os
import subprocess
from abc import ABC, abstractmethod
from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from numpy.typing import NDArray

from rigs import ROOT

PAINT = b"\xc3"


@cache
def shared_object(name: str) -> Path:
    """Compiles a file of this folder. Several processes may do so at once."""
    flags = "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"
    own = ROOT / f"build/{name}.{os.getpid()}"
    subprocess.check_call(["cc", *flags, ROOT / f"rigs/emulators/{name}.c", "-o", own])
    return own.replace(own.with_suffix(".so"))


@dataclass
class Cost:
    instructions: int
    cycles: Counter[str]  # by function
    calls: Counter[str]


@dataclass
class Run:
    result: int
    stack: bytes  # its contents after the call, from the deepest byte that changed up to the top
    # Each event is (address << 32) + size: a basic block that ran or, with size 0, an address that
    # a load or store used.
    events: NDArray[np.uint64]


class Machine(ABC):
    def __init__(self, program: Path, free: int = 0) -> None:
        with program.open("rb") as file:
            elf = ELFFile(file)
            table = elf.get_section_by_name(".symtab")
            assert isinstance(table, SymbolTableSection)
            symbols = list(table.iter_symbols())
        self.word, self.free = elf.elfclass // 8, free
        self.symbols = [(symbol.name, int(symbol["st_value"])) for symbol in symbols]
        self.address = dict(self.symbols)
        self.functions = sorted(
            (symbol["st_value"] & ~1, symbol.name)
            for symbol in symbols
            if symbol["st_info"]["type"] == "STT_FUNC"
        )

    @abstractmethod
    def read(self, address: int, length: int) -> bytes: ...
    @abstractmethod
    def write(self, address: int, data: bytes) -> None: ...
    @abstractmethod
    def call(self, function: str | int, *arguments: int) -> Run: ...
    @abstractmethod
    def cost(self, run: Run) -> Cost: ...

    def words(self, address: int, count: int) -> list[int]:
        data = self.read(address, self.word * count)
        return [int(word) for word in np.frombuffer(data, f"<u{self.word}")]

    def place(self, data: bytes | int) -> int:
        """Writes those bytes, or that many zeros, to unused memory. Returns their address."""
        address, data = self.free, bytes(data)
        self.write(address, data)
        self.free += (len(data) + 7) // 8 * 8
        return address

    def function_at(self, address: int) -> str:
        return str(self.functions[bisect(self.functions, (address + 1, "")) - 1][1])
