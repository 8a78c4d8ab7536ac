"""Calls the functions of a RISC-V program through QEMU's debugging port, and records them."""

import os
import re
import socket
import subprocess
import tempfile
import time
import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import machine
import numpy as np
from machine import PAINT, ROOT, Cost, Run
from riscv_model import Model

TOOLS = "riscv64-unknown-elf-"
NAMES = [
    *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
    *(f"a{n}" for n in range(8)),
    *(f"s{n}" for n in range(2, 12)),
    *("t3", "t4", "t5", "t6", "pc"),
]
STACK_LEN, EVENTS = 96 << 10, 1 << 28
BASE = 1 << 40  # of the program's memory, within QEMU's


@dataclass(frozen=True)
class Processor:
    """Named as its preset is, such as rv32imbv. It has no extension beyond those."""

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
        plugin = ",".join([str(machine.shared_object("qemu_plugin")), *plugin_options])
        return [
            f"qemu-riscv{self.xlen}",
            "-cpu",
            ",".join(cpu),
            *["-plugin", plugin] * bool(plugin_options),
        ]

    def link(self, output: Path, *inputs: str | Path) -> Path:
        """With picolibc's build for speed. Its default memcpy and memset go a byte at a time."""
        abi = "ilp32" if self.xlen == 32 else "lp64"
        flags = f"-march=rv{self.xlen}im{'ac' * self.has('c')}", f"-mabi={abi}", "-mcmodel=medany"
        libc = "--specs=picolibc.specs", "--picolibc-buildtype=release", "-nostartfiles"
        script = f"-T{ROOT / 'bench/riscv.ld'}"
        subprocess.check_call([f"{TOOLS}gcc", *flags, *libc, script, *inputs, "-o", output])
        return output

    def link_stage(self, output: Path, *inputs: str | Path) -> Path:
        return self.link(
            output, ROOT / "bench/riscv_stage.S", "-Wl,-u,copy_vectors,-u,arena", *inputs
        )


def stop(process: subprocess.Popen[bytes], port: socket.socket, files: list[int]) -> None:
    process.kill()
    process.wait()
    port.close()
    for file in files:
        os.close(file)


class Machine(machine.Machine):
    """An ebreak runs the action for its address, which may change the registers."""

    def __init__(self, program: Path, processor: Processor, records_accesses: bool = False) -> None:
        super().__init__(program)
        self.program, self.processor, self.free = program, processor, self.address["arena"]
        self.actions: dict[int, Callable[[], None]] = {}
        self.registers: dict[str, int] = {}
        file, self.port = os.memfd_create("events"), socket.socket(socket.AF_UNIX)
        os.ftruncate(file, 8 * EVENTS)  # only the pages in use take memory
        self.events = np.memmap(path := f"/proc/self/fd/{file}", np.uint64)
        qemu = processor.qemu(f"events={path}", *["accesses=on"] * records_accesses)
        with tempfile.TemporaryDirectory() as folder:
            process = subprocess.Popen(
                [*qemu, "-B", hex(BASE), "-g", f"{folder}/port", program], pass_fds=[file]
            )
            files = [file]
            weakref.finalize(self, stop, process, self.port, files)
            while self.port.connect_ex(f"{folder}/port"):
                assert process.poll() is None, "QEMU did not start"
                time.sleep(0.005)
        files.append(memory := os.open(f"/proc/{process.pid}/mem", os.O_RDWR))
        self.memory = memory

    def ask(self, request: str) -> str:
        """GDB's remote protocol. The plus acknowledges the last reply."""
        self.port.sendall(f"+${request}#{sum(request.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            reply += (part := self.port.recv(1 << 16))
            assert part, "QEMU has stopped"
        return reply[reply.index(b"$") + 1 : -3].decode()

    def read(self, address: int, length: int) -> bytes:
        return os.pread(self.memory, length, BASE + address)

    def write(self, address: int, data: bytes) -> None:
        os.pwrite(self.memory, data, BASE + address)

    def resume(self) -> None:
        kind = f"<u{self.word}"
        self.ask("G" + np.array([self.registers[name] for name in NAMES], kind).tobytes().hex())
        reason = self.ask("c")
        values = np.frombuffer(bytes.fromhex(self.ask("g")), kind)
        self.registers = dict(zip(NAMES, map(int, values), strict=False))
        assert re.match("[ST]05", reason), f"a fault in {self.function_at(self.registers['pc'])}"

    def call(self, function: str | int, *arguments: int) -> Run:
        bottom, returned = self.address["stack_bottom"], self.address["returned"]
        self.write(bottom, PAINT * STACK_LEN + np.array(arguments[8:], f"<u{self.word}").tobytes())
        self.registers = {name: 0x5AFE0000 + n for n, name in enumerate(NAMES)}
        self.registers |= {f"a{n}": value for n, value in enumerate(arguments[:8])}
        self.registers |= {"sp": bottom + STACK_LEN, "ra": returned}
        self.registers["pc"] = self.address[function] if isinstance(function, str) else function
        self.events[0] = 0
        self.resume()
        while self.registers["pc"] != returned:
            self.actions[self.registers["pc"]]()
            self.resume()
        assert self.events[0] < EVENTS, "the run is too long to record"
        stack = self.read(bottom, STACK_LEN).lstrip(PAINT)
        return Run(self.registers["a0"], stack, np.array(self.events[1 : self.events[0]]))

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
