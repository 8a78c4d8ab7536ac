"""Counts instructions, stack and flash on a Cortex-M4, and models its cycles."""

import argparse
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from embedded import Calls, Row, kem_calls, report, signature_calls, x25519_calls
from m4_machine import RAM, ROOT, Cost, Machine

PRESETS = {"default": "m4", "small": "m4-small"}
KEM = "gezi_kem_keygen gezi_kem_encaps gezi_kem_decaps"
SIG = "gezi_sig_keygen gezi_sig_sign gezi_sig_verify"


@dataclass(frozen=True)
class Algorithm:
    calls: Calls
    entries: str  # what a program that uses it links; the first is its descriptor
    seeds: tuple[int, ...] = tuple(range(8))


# With Aigis-enc's last seed, a matrix entry needs more than its first blocks, and so more stack.
ALGORITHMS = {
    "ML-KEM-768": Algorithm(kem_calls, f"gezi_ml_kem_768 {KEM}"),
    "ML-DSA-65": Algorithm(signature_calls, f"gezi_ml_dsa_65 {SIG}", tuple(range(100))),
    "Aigis-enc-2": Algorithm(kem_calls, f"gezi_aigis_enc_2 {KEM}", (*range(7), 114)),
    "CTRU-768": Algorithm(kem_calls, f"gezi_ctru_768 {KEM}"),
    "CNTR-768": Algorithm(kem_calls, f"gezi_cntr_768 {KEM}"),
    "Saber": Algorithm(kem_calls, f"gezi_saber {KEM}"),
    "X25519": Algorithm(x25519_calls, "gezi_x25519 gezi_x25519_public"),
    "Ed25519": Algorithm(signature_calls, f"gezi_ed25519 {SIG}"),
    "SM2": Algorithm(signature_calls, f"gezi_sm2 {SIG}"),
}

# Thousands of cycles, and bytes of stack.
LIMITS: dict[str, dict[str, tuple[int, int | None]]] = {
    "ML-KEM-768 default": {
        "keygen": (625, None),
        "encaps": (645, None),
        "decaps": (780, None),
        "prepared encaps": (230, None),
        "prepared decaps": (380, None),
    },
    "ML-KEM-768 small": {"keygen": (650, 3072), "encaps": (675, 3072), "decaps": (805, 3072)},
    "ML-DSA-65 default": {
        "keygen": (2490, None),
        "sign once": (2885, None),
        "verify": (2385, None),
    },
    "ML-DSA-65 small": {"keygen": (3370, 6656), "sign once": (6300, 6656), "verify": (5345, 6656)},
    "Aigis-enc-2 small": {"keygen": (720, 3380), "encaps": (850, 2970), "decaps": (860, 3072)},
    "CTRU-768 small": {"keygen": (180, 5484), "encaps": (180, 5676), "decaps": (515, 8348)},
    "CNTR-768 small": {"keygen": (208, 5868), "encaps": (166, 3948), "decaps": (500, 8156)},
    **{f"X25519 {profile}": {"derive": (750, 1024)} for profile in PRESETS},
}
FLASH_LIMITS = {"ML-KEM-768 small": 32 << 10}

# The function, the calls in one operation, its arrays, the argument after them, and the limit.
KERNELS = {
    "Keccak-f1600": ("gezi_keccak_m4_permute", 1, 1, 1, 9790),
    "ML-KEM NTT": ("gezi_q3329_m4_ntt", 1, 1, 0, None),
    "ML-KEM inverse NTT": ("gezi_q3329_m4_inverse", 1, 1, 0, None),
    "ML-DSA NTT": ("gezi_q8380417_m4_ntt", 1, 1, 0, None),
    "ML-DSA inverse NTT": ("gezi_q8380417_m4_inverse", 1, 1, 0, None),
    "CTRU-768 NTT": ("gezi_t3457x3_m4_ntt", 1, 1, 3, 19063),
    "CTRU-768 inverse NTT": ("gezi_t3457x3_m4_inverse", 1, 1, 3, 25454),
    "CTRU-768 pointwise product": ("gezi_t3457x3_m4_multiply", 1, 2, 3, 6029),
    "CTRU-768 inversion": ("gezi_t3457x3_m4_invert", 1, 1, 3, 42129),
    "CTRU-768 sampling": ("gezi_poly16_m4_binomial", 3, 2, 2, 2772),
}


@cache
def library(profile: str) -> Path:
    folder = ROOT / "build" / PRESETS[profile]
    compile_it = ["--build", folder, "--target", "gezi_static", "--parallel", str(os.cpu_count())]
    for arguments in ["--preset", folder.name, "--no-warn-unused-cli"], compile_it:
        subprocess.check_call(["cmake", *arguments], cwd=ROOT, stdout=subprocess.DEVNULL)
    return folder / "libgezi.a"


def link(profile: str, entries: list[str]) -> Path:
    """Those symbols and all that they need, with the C library's memcpy and its kin."""
    program = library(profile).with_name("bench.elf")
    options = ["--gc-sections", "-Ttext=0x100", "-e0", "--defsym=gezi_platform_entropy=0"]
    options += [f"--require-defined={name}" for name in entries]
    compiler = [
        "arm-none-eabi-gcc",
        "-mcpu=cortex-m4",
        "-mthumb",
        "-mfloat-abi=hard",
        "-nostartfiles",
    ]
    subprocess.check_call([*compiler, f"-Wl,{','.join(options)}", library(profile), "-o", program])
    return program


def sizes(case: str, program: Path) -> Iterator[Row]:
    listing = subprocess.check_output(["arm-none-eabi-size", "-A", program], text=True)
    size = {name: int(n) for name, n, *_ in map(str.split, listing.splitlines()[2:-3])}
    yield Row(case, "bytes of flash", size[".text"] + size[".rodata"], FLASH_LIMITS.get(case))
    yield Row(case, "bytes of tables", size[".rodata"], None)


def measure(algorithm: Algorithm, profile: str) -> dict[str, list[tuple[Cost, int]]]:
    """The cost and the stack of each operation, for each seed."""
    entries = algorithm.entries.split()
    entries += [f"{name}_derand" for name in entries if name.endswith(("keygen", "encaps", "sign"))]
    if algorithm.calls is kem_calls:
        uses = "prepare_public", "prepare_private", "encaps_prepared_derand", "decaps_prepared"
        entries += [f"gezi_kem_{use}" for use in uses]
    machine, runs = Machine(link(profile, entries)), defaultdict(list)
    for seed in algorithm.seeds:
        machine.free = RAM
        for name, function, arguments in algorithm.calls(
            machine, machine.address[entries[0]], seed
        ):
            run = machine.call(function, *arguments)
            assert run.result == 0, f"{function} failed"
            runs[name].append((cost := machine.cost(run), len(run.stack)))
            if name == "sign" and cost.calls["gezi_ml_dsa_sample_in_ball_vartime"] == 1:
                runs["sign once"].append(runs[name][-1])
    return {name: each for name, each in runs.items() if name}


def algorithm_rows(name: str, profile: str, shows_profile: bool) -> Iterator[Row]:
    case, algorithm = f"{name} {profile}", ALGORITHMS[name]
    yield from sizes(case, link(profile, algorithm.entries.split()))
    for operation, runs in measure(algorithm, profile).items():
        thousands, stack = LIMITS.get(case, {}).get(operation, (None, None))
        costs, label = [cost for cost, _ in runs], f"{case} {operation}"
        yield Row(label, "instructions", round(mean(cost.instructions for cost in costs)), None)
        cycles = round(mean(cost.cycles.total() for cost in costs))
        yield Row(label, "modelled cycles", cycles, thousands and 1000 * thousands)
        yield Row(label, "bytes of stack", max(depth for _, depth in runs), stack)
        for function, spent in costs[0].cycles.most_common(16 * shows_profile):
            print(f"\n{spent:14,}  {function}", end="")


def kernel_rows() -> Iterator[Row]:
    machine = Machine(link("small", [function for function, *_ in KERNELS.values()]))
    # Each array starts with an address, since the permutation takes its state through a pointer.
    arrays = [machine.place(machine.place(2048).to_bytes(2048, "little")) for _ in range(2)]
    for case, (function, times, pointers, last, limit) in KERNELS.items():
        cost = machine.cost(machine.call(function, *arrays[:pointers], last))
        yield Row(case, "instructions", times * cost.instructions, None)
        yield Row(case, "modelled cycles", times * cost.cycles.total(), limit)


def rows(names: list[str], shows_profile: bool = False) -> Iterator[Row]:
    yield from kernel_rows()
    for name in names:
        for profile in PRESETS:
            yield from algorithm_rows(name, profile, shows_profile)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="ALG", help=f"any of {', '.join(ALGORITHMS)}")
    parser.add_argument("--profile", action="store_true", help="show where the cycles go")
    options = parser.parse_args()
    if unknown := set(options.names) - set(ALGORITHMS):
        parser.error(f"unknown algorithm {unknown.pop()}; choose from {', '.join(ALGORITHMS)}")
    print("Instructions, stack and flash are counted. Modelled cycles are 1 to 6% below a board's.")
    report(rows(options.names or list(ALGORITHMS), options.profile), ROOT / "build/bench-m4.json")


if __name__ == "__main__":
    main()
