"""Every way in which the library is built and run."""

from rigs.emulators.aarch64 import CPUS

from .aarch64 import Aarch64
from .bochs import Bochs
from .builds import CPU_FLAGS, Emulated, Target, on_each_backend
from .cortex_m4 import CortexM4
from .riscv import Riscv
from .windows import Wine

HOST = [*on_each_backend("host"), Target("host", "avx512", half_width=True)]
QUICK = [*HOST, Target("small", "portable")]
WITHOUT_CRYPTO = Target("host", "avx2", without_crypto=True)
ADX, ZEN5 = (Target("host", backend, amd=True) for backend in ("avx2", "avx512"))
X86_32, HARDENED = Target("small-32-bit", "portable"), Target("hardened", "avx2")
OTHER_COMPILERS = [*on_each_backend("clang"), X86_32]
ARMV7 = Emulated("armv7", "portable", wrapper=("qemu-arm", "-L", "/usr/arm-linux-gnueabihf"))
OTHER_BUILDS = [*OTHER_COMPILERS, *on_each_backend("hardened"), ARMV7]
SANITIZED = [*on_each_backend("sanitize"), Target("sanitize-small", "portable")]
DEEP = [*OTHER_COMPILERS, *SANITIZED]
CORTEX_M4 = [CortexM4(preset) for preset in ("m4", "m4-small", "m4-no-fpu")]
NARROW_CORES = [CortexM4(preset) for preset in ("m0plus", "m3", "m23")]
SKYLAKE = Bochs("avx512bw")
EMULATED = [SKYLAKE, Bochs("avx512"), *CORTEX_M4, *NARROW_CORES]
BIG_ENDIAN = Emulated("s390x", "portable", wrapper=("qemu-s390x", "-L", "/usr/s390x-linux-gnu"))
MUSL = Target("musl", "avx2")
WINDOWS = [Wine("windows", backend) for backend in CPU_FLAGS]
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

# These four presets cover both profiles, and every kernel except the hybrid one without Zbb.
RISCV_CORNERS = ["rv32imac-small", "rv32imbv", "rv64im", "rv64imbv"]
CORNER_SHARDS = [Riscv(*each) for each in zip(RISCV_CORNERS, (128, 256, 128, 128), strict=True)]
SHARDED = {
    "riscv": CORNER_SHARDS,
    "riscv-others": [each for each in RISCV if str(each) not in map(str, CORNER_SHARDS)],
    **{preset: [Aarch64(preset, cpu) for cpu in CPUS] for preset in ("aarch64", "aarch64-clang")},
}
OTHER_LEVELS = [
    f"{preset}-O{level}" for preset in ("valgrind", "valgrind-clang") for level in "13s"
]

# A test that takes one of these presets or sharded groups is wide, so CI leaves it out. Each is a
# variation on a build that CI does test. CI keeps gcc's -Os, since at that level a compiler may
# emit a division where the others multiply.
WIDE = {
    *("clang", "sanitize-small", "valgrind-small", "hardened", "armv7", "small-32-bit", "musl"),
    *(preset for preset in OTHER_LEVELS if preset != "valgrind-Os"),
    *("m4-no-fpu", "m0plus", "m3", "m23", "aarch64-clang", "riscv-others", "s390x"),
    *{target.preset for target in RISCV}.difference(RISCV_CORNERS),
}


def is_emulated(value):
    """Whether a test's parameter is an emulated target, or names a sharded group of them."""
    if isinstance(value, str):
        return value in SHARDED
    return isinstance(value, Emulated | Bochs | CortexM4 | Wine)
