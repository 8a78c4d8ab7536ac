"""Calls the functions of a program through QEMU's debugging port, and records them."""

import os
import re
import socket
import subprocess
import tempfile
import time
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from rigs.emulators import machine
from rigs.emulators.machine import PAINT, Run

STACK_LEN, EVENTS = 96 << 10, 1 << 28
BASE = 1 << 40  # where the emulated program's memory begins in the QEMU process


class Processor(Protocol):
    def qemu(self, *plugin_options: str) -> list[str]: ...


def plugin(options: Sequence[str]) -> list[str]:
    if not options:
        return []
    return ["-plugin", ",".join([str(machine.shared_object("qemu_plugin")), *options])]


def stop(process: subprocess.Popen[bytes], port: socket.socket, files: list[int]) -> None:
    process.kill()
    process.wait()
    port.close()
    for file in files:
        os.close(file)


class Machine(machine.Machine):
    """At a breakpoint it runs `actions[address]`, which may change the registers, and resumes."""

    names: Sequence[str]  # of the registers, in GDB's order
    arguments: Sequence[str]
    link_register: str

    def __init__(self, program: Path, processor: Processor, records_accesses: bool = False) -> None:
        super().__init__(program)
        self.program, self.free = program, self.address["arena"]
        self.actions: dict[int, Callable[[], None]] = {}
        self.registers: dict[str, int] = {}
        file, self.port = os.memfd_create("events"), socket.socket(socket.AF_UNIX)
        os.ftruncate(file, 8 * EVENTS)  # only the pages in use take memory
        self.events = np.memmap(path := f"/proc/self/fd/{file}", np.uint64)
        command = processor.qemu(f"events={path}", *["accesses=on"] * records_accesses)
        with tempfile.TemporaryDirectory() as folder:
            process = subprocess.Popen(
                [*command, "-B", hex(BASE), "-g", f"{folder}/port", program], pass_fds=[file]
            )
            files = [file]
            weakref.finalize(self, stop, process, self.port, files)
            while self.port.connect_ex(f"{folder}/port"):
                assert process.poll() is None, "QEMU did not start"
                time.sleep(0.005)
        files.append(memory := os.open(f"/proc/{process.pid}/mem", os.O_RDWR))
        self.memory = memory

    def ask(self, request: str) -> str:
        """Makes one request of GDB's remote protocol. The "+" acknowledges the previous reply."""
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
        self.ask(
            "G" + np.array([self.registers[name] for name in self.names], kind).tobytes().hex()
        )
        reason = self.ask("c")
        values = np.frombuffer(bytes.fromhex(self.ask("g")), kind, len(self.names))
        self.registers = dict(zip(self.names, map(int, values), strict=False))
        assert re.match("[ST]05", reason), f"a fault in {self.function_at(self.registers['pc'])}"

    def call(self, function: str | int, *arguments: int) -> Run:
        bottom, returned = self.address["stack_bottom"], self.address["returned"]
        self.write(bottom, PAINT * STACK_LEN + np.array(arguments[8:], f"<u{self.word}").tobytes())
        self.registers = {name: 0x5AFE0000 + n for n, name in enumerate(self.names)}
        self.registers |= dict(zip(self.arguments, arguments, strict=False))
        self.registers |= {"sp": bottom + STACK_LEN, self.link_register: returned}
        self.registers["pc"] = self.address[function] if isinstance(function, str) else function
        self.events[0] = 0
        self.resume()
        while self.registers["pc"] != returned:
            self.actions[self.registers["pc"]]()
            self.resume()
        assert self.events[0] < EVENTS, "the run is too long to record"
        stack = self.read(bottom, STACK_LEN).lstrip(PAINT)
        return Run(
            self.registers[self.arguments[0]], stack, np.array(self.events[1 : self.events[0]])
        )
