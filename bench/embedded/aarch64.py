"""Counts instructions and stack on AArch64, and has llvm-mca estimate the cycles of its kernels."""

import random
from collections.abc import Iterator

from bench.embedded.operations import ALGORITHMS, Algorithm, Call, measure, operation_rows
from bench.report import Row, chosen, report
from rigs import ROOT
from rigs.emulators.aarch64 import Machine, Processor
from rigs.emulators.machine import Machine as Memory
from rigs.presets import library

VARIANTS = {
    "portable": Processor("cortex-a72", "portable"),
    "cortex-a72": Processor("cortex-a72"),
    "sha3": Processor("max"),
}
CORES = "tsv110", "neoverse-n1", "neoverse-v1", "ampere1"  # the last two have SHA3 instructions

# The limits, in thousands of instructions.
LIMITS = {
    "ML-KEM-768 cortex-a72": {"keygen": 135, "encaps": 147, "decaps": 182},
    "ML-KEM-768 sha3": {"keygen": 76, "encaps": 85, "decaps": 110},
    "ML-DSA-65 cortex-a72": {"keygen": 750, "sign": 1600, "verify": 700},
    "X25519 cortex-a72": {"keygen": 105, "derive": 300},
    "Ed25519 cortex-a72": {"prepared sign": 114, "verify": 480},
    "SM2 cortex-a72": {"prepared sign": 140, "verify": 450},
}

KERNELS = {
    "ML-KEM NTT": "gezi_q3329_{}_ntt",
    "ML-KEM inverse NTT": "gezi_q3329_{}_inverse",
    "ML-DSA NTT": "gezi_q8380417_{}_ntt",
    "ML-DSA inverse NTT": "gezi_q8380417_{}_inverse",
    "X25519 ladder": "gezi_curve25519_{}_ladder",
    "SM2 comb": "gezi_sm2_{}_base",
}
KECCAK = {
    "portable": {"portable_permute": 1},
    "cortex-a72": {"lazy_x1": 1, "lazy_x3": 3, "eager_x1": 1},
    "sha3": {"sha3_x2": 2},
}


def ring_calls(memory: Memory, _: int, seed: int) -> Iterator[Call]:
    source = random.Random(seed)
    for n, q in (256, 12289), (1024, 1073479681):
        word = 2 if q < 1 << 14 else 4
        ring, work, out = memory.place(8), memory.place(1 << 16), memory.place(n * word)
        a, b = (
            memory.place(b"".join(source.randrange(q).to_bytes(word, "little") for _ in range(n)))
            for _ in "ab"
        )
        yield "", "gezi_ring_create", (ring, n, q)
        yield f"n = {n}", "gezi_ring_mul", (*memory.words(ring, 1), out, a, b, 1, work, 1 << 16)


CASES = {name: each for name, each in ALGORITHMS.items() if "+" not in name}
CASES["Ring product"] = Algorithm(ring_calls, "gezi_ring_create gezi_ring_mul", (0,))


def load(variant: str) -> Machine:
    archive, processor = library("aarch64"), VARIANTS[variant]
    inputs = "-Wl,--whole-archive", str(archive), "-Wl,--no-whole-archive"
    return Machine(processor.link_idle(archive.with_name("bench.elf"), *inputs), processor)


def kernel_rows(machine: Machine, variant: str) -> Iterator[Row]:
    out, *inputs = (machine.place(bytes([0x35] * 1024)) for _ in range(3))
    states = machine.place(b"".join(machine.place(200).to_bytes(8, "little") for _ in range(3)))
    calls = {
        f"Keccak-f1600 {function}, each lane": (f"gezi_keccak_{function}", [states, lanes], lanes)
        for function, lanes in KECCAK[variant].items()
    }
    for case, function in KERNELS.items() if variant != "sha3" else ():
        arguments = [out, *inputs[: 1 + ("ladder" in case)], 1]
        calls[case] = function.format("portable" if variant == "portable" else "a64"), arguments, 1
    for case, (function, arguments, items) in calls.items():
        run = machine.call(function, *arguments)
        yield Row(
            f"{case} {variant}", "instructions", machine.cost(run).instructions // items, None
        )
        for core in CORES[2:] if variant == "sha3" else CORES:
            cycles = machine.estimate(run, core) // items
            yield Row(f"{case} {variant}", f"modelled cycles on {core}", cycles, None)


def algorithm_rows(machine: Machine, name: str, variant: str, shows_profile: bool) -> Iterator[Row]:
    algorithm, limits = CASES[name], LIMITS.get(f"{name} {variant}", {})
    for operation, runs in measure(machine, algorithm).items():
        limit = 1000 * limits[operation] if operation in limits else None
        rows = operation_rows(
            f"{name} {variant} {operation}", runs, [limit, None, None], shows_profile
        )
        yield from (row for row in rows if "cycles" not in row.unit)


def rows(names: list[str], shows_profile: bool = False) -> Iterator[Row]:
    for variant in VARIANTS:
        machine = load(variant)
        start = machine.free
        for name in names:
            machine.free = start
            if name == "kernels":
                yield from kernel_rows(machine, variant)
            else:
                yield from algorithm_rows(machine, name, variant, shows_profile)


def main() -> None:
    names, shows_profile = chosen(__doc__, "case", ["kernels", *CASES])
    print("Instructions and stack are counted in an emulator. Cycles are llvm-mca's estimates.")
    report(rows(names, shows_profile), ROOT / "build/bench-aarch64.json")


if __name__ == "__main__":
    main()
