"""Every way in which the library is built and run."""

from aarch64_machine import CPUS

from .aarch64 import Aarch64
from .bochs import Bochs
from .builds import Emulated, Target, on_each_backend
from .cortex_m4 import CortexM4
from .riscv import Riscv

HOST = [*on_each_backend("host"), Target("host", "avx512", half_width=True)]
QUICK = [*HOST, Target("small", "portable")]
OTHER_COMPILERS = [*on_each_backend("clang"), Target("small-32-bit", "portable")]
SANITIZED = [*on_each_backend("sanitize"), Target("sanitize-small", "portable")]
DEEP = [*OTHER_COMPILERS, *SANITIZED]
CORTEX_M4 = [CortexM4(preset) for preset in ("m4", "m4-small", "m4-no-fpu")]
EMULATED = [Bochs(), *CORTEX_M4]
BIG_ENDIAN = Emulated("s390x", "portable", wrapper=("qemu-s390x", "-L", "/usr/s390x-linux-gnu"))
RISCV = [
    Riscv("rv32imac-small"),
    *(
        Riscv(f"rv{xlen}im{more}", vlen)
        for xlen in (32, 64)
        for more in ("", "b", "v", "bv")
        for vlen in ((128, 256, 1024) if "v" in more else (128,))
    ),
]
AARCH64 = [Aarch64(preset, cpu) for preset in ("aarch64", "aarch64-clang") for cpu in CPUS]
PANELS = {"riscv": RISCV, "aarch64": AARCH64}
