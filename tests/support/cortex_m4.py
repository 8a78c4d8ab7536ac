"""Links the C tests for the Cortex-M4, and runs them in QEMU."""

import subprocess
import tempfile
from functools import cache

from .builds import ROOT, Target, build, own_file, run

FIRMWARE = ROOT / "examples/firmware"
INPUT = 0x21000000
QEMU = ["qemu-system-arm", "-M", "mps2-an386", "-display", "none", "-nic", "none", "-semihosting"]


def link(preset, name, output, *extra):
    """Links a C test. Objects in `extra` replace the library's own."""
    folder, abi = build(preset), "soft" if preset == "m4-no-fpu" else "hard"
    run(
        *("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", f"-mfloat-abi={abi}", "-O2"),
        *("-Wall", "-Wextra", "-Werror", "-nostartfiles", f"-L{FIRMWARE}", "-Tqemu.ld"),
        *(f"-I{ROOT / part}" for part in ("src", "include", "include/gezi")),
        *(FIRMWARE / "startup.c", FIRMWARE / "qemu.c", ROOT / "tests/c/bare/cortex_m4.c", *extra),
        *(folder / f"tests/c/lib{name}_objects.a", folder / "libgezi.a", "-o", output),
    )
    return output


@cache
def linked(preset, name):
    return link(preset, name, own_file(build(preset), f"{name}.elf"))


class CortexM4(Target):
    def __init__(self, preset):
        super().__init__(preset, "cortex_m4")

    def __str__(self):
        return self.preset

    def program(self, name):
        return linked(self.preset, name)

    def attempt(self, program, stdin=b""):
        with tempfile.NamedTemporaryFile() as file:
            file.write(len(stdin).to_bytes(4, "little") + stdin)
            file.flush()
            loader = f"loader,file={file.name},addr={INPUT},force-raw=on"
            command = [*QEMU, "-kernel", program, "-device", loader]
            result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        return result.returncode == 0, result.stdout + result.stderr
