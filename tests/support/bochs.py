"""Runs the default build's own objects on emulated processors with AVX-512."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from .builds import ROOT, Target, build, own_file, run

SETTINGS = """\
megs: 160
cpu: model={model}, reset_on_triple_fault=0
floppya: 1_44=boot.img, status=inserted
boot: floppy
ata0-master: type=disk, path=disk.img, mode=flat
port_e9_hack: enabled=1
display_library: term
sound: driver=dummy
speaker: enabled=0
log: log.txt
panic: action=fatal
"""
# For each back end, a processor that has just what it needs. Any later instruction stops the run.
MODELS = {"avx512bw": "corei7_skylake_x", "avx512": "tigerlake"}
PROGRAM_ROOM = 3 << 20
CYLINDER = 16 * 63 * 512
BARE = ["-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none"]


@cache
def image(name, *replacements, amd=False):
    """The boot sector and a C test. Any objects given replace the library's."""
    folder, bare = build("host"), ROOT / "tests/c/bare"
    boot, program = own_file(folder, "boot.bin"), own_file(folder, f"{name}.bin")
    run("cc", *BARE, "-Wl,--oformat=binary,-Ttext=0x7c00", bare / "boot.S", "-o", boot)
    run(
        *("cc", "-O1", "-ffreestanding", "-Wall", "-Wextra", "-Werror", *BARE),
        *(f"-I{ROOT}/src", f"-I{ROOT}/include", "-T", bare / "program.ld", bare / "runtime.c"),
        *["-DTEST_AMD"] * amd,
        *replacements,
        *(folder / f"tests/c/lib{name}_objects.a", folder / "libgezi.a", "-lgcc"),
        *("-o", program),
    )
    run("objcopy", "-O", "binary", program)
    return boot.read_bytes()[:512], program.read_bytes()


class Bochs(Target):
    def __init__(self, backend, amd=False):
        super().__init__("bochs", backend, amd=amd)

    def program(self, name):
        return image(name, amd=self.amd)

    def attempt(self, program, stdin=b""):
        boot, code = program
        assert len(code) <= PROGRAM_ROOM
        disk = code.ljust(PROGRAM_ROOM, b"\0") + len(stdin).to_bytes(4, "little") + stdin
        boot = boot[:506] + (-(-len(disk) // 512)).to_bytes(4, "little") + boot[510:]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "boot.img").write_bytes(boot.ljust(1440 * 1024, b"\0"))
            (folder / "disk.img").write_bytes(disk + bytes(-len(disk) % CYLINDER))
            (folder / "settings").write_text(SETTINGS.format(model=MODELS[self.backend]))
            (folder / "debugger").write_text("c\n")
            result = subprocess.run(
                ["bochs", "-q", "-f", "settings", "-rc", "debugger"],
                cwd=folder,
                env=os.environ | {"TERM": "dumb"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=600,
            )
        # Its exit status is always 1, so the caller's search for PASSED decides.
        return True, result.stdout.decode(errors="replace").replace("\r", "")
