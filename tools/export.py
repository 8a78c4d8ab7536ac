"""Writes a flat folder of sources for a firmware project, with only the chosen algorithms."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
INCLUDE = re.compile(r'^#include (?:"(.+)"|<(gezi/.+)>)', re.MULTILINE)


@dataclass(frozen=True)
class Family:
    names: str  # a pattern
    headers: str
    sources: str  # patterns below src, without .c. Each brings a back end's files of that name


SPONGE = "arch/portable/keccak hash/sponge"
KEM = f"api/kem {SPONGE} arch/portable/poly16"
SIG = "api/sig api/sig_batch api/sig_mu api/hash"
SM3, SHA2 = "hash/blocks hash/sm3 arch/portable/sm3", "hash/blocks hash/sha2 arch/portable/sha*"
CURVE25519 = "arch/portable/curve25519 generated/common/curve25519* base/u256_inverse"
ML_KEM = f"{KEM} schemes/lattice/noise arch/portable/q3329 schemes/ml_kem/*"
X25519 = f"{CURVE25519} schemes/x25519/*"
SM2 = f"{SM3} arch/portable/sm2* generated/common/sm2* base/u256_inverse base/u256_montgomery schemes/sm2/keys"
FAMILIES = [
    Family("ML-KEM-(512|768|1024)", "ml_kem", ML_KEM),
    Family(
        "ML-DSA-(44|65|87)",
        "ml_dsa",
        f"{SIG} {SPONGE} hash/sha3 arch/portable/coding arch/portable/rounding "
        "arch/portable/q3329 arch/portable/q8380417 schemes/ml_dsa/*",
    ),
    Family(
        "Aigis-enc-(1|2|3|4|768)(-SM3)?",
        "aigis_enc",
        f"{KEM} {SM3} arch/portable/sm3_counters arch/portable/q7681_8layer schemes/fo/* schemes/aigis/*",
    ),
    Family(
        "(CTRU|CNTR)-(512|768|1024)",
        "ctru",
        f"{KEM} arch/portable/coding arch/portable/e8 arch/portable/trinomial* schemes/ctru/*",
    ),
    Family(
        r"(Light|Fire)?Saber\+?",
        "saber",
        f"{KEM} arch/portable/coding arch/portable/q3329 arch/portable/q7681_7layer schemes/fo/* schemes/saber/*",
    ),
    Family("X25519", "x25519", f"api/x25519 {X25519}"),
    Family(
        "Ed25519", "ed25519", f"{SIG} {SHA2} {CURVE25519} base/u256_montgomery schemes/ed25519/*"
    ),
    Family("SM2", "sm2", f"{SIG} {SM2} formats/der api/sm2* schemes/sm2/*"),
    Family(
        "X-Wing|X25519MLKEM768",
        "hybrid",
        f"{ML_KEM} {X25519} schemes/hybrid/hybrid schemes/hybrid/with_x25519",
    ),
    Family(
        "curveSM2MLKEM768",
        "hybrid",
        f"{ML_KEM} {SM2} schemes/hybrid/hybrid schemes/hybrid/with_sm2",
    ),
    Family("SHA3-(224|256|384|512)|SHAKE(128|256)", "hash", f"api/hash {SPONGE} hash/sha3"),
    Family("SHA-(224|256|384|512|512/224|512/256)", "hash", f"api/hash {SHA2}"),
    Family("SM3", "hash", f"api/hash {SM3}"),
]
ALWAYS = "base/backend base/interrupt base/random base/wipe* api/status"


@dataclass(frozen=True)
class Backend:
    suffix: str  # of its assembly
    shared: dict[str, str]  # the files that a source needs, besides those of its own name
    cross: str = "arm-none-eabi-"
    cpu: str = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard"


PACKING = dict.fromkeys(["poly16", "coding"], "fields")
BACKENDS = {
    "cortex_m4": Backend("thumb", PACKING | {"curve25519": "field25519", "sm2": "field_sm2"}),
    "riscv": Backend(
        "rv",
        PACKING | {"trinomial3457": "trinomial", "q7681_7layer": "exact", "exact": "q33550337"},
        "riscv64-unknown-elf-",
        "-march=rv32imac -mabi=ilp32 --specs=picolibc.specs",
    ),
    "portable": Backend("", {}),
}

MAKEFILE = """\
# Builds libgezi.a. The firmware defines gezi_platform_entropy, and links with --gc-sections.
CROSS = {0.cross}
CPU = {0.cpu}
CC = $(CROSS)gcc
CFLAGS = $(CPU) -O2 -Wall -Wextra -ffunction-sections -fdata-sections
ASFLAGS = $(CPU)

libgezi.a: $(addsuffix .o,$(basename $(wildcard *.c *.S)))
\t$(CROSS)ar rcs $@ $^
"""


def family_of(name: str) -> Family:
    for family in FAMILIES:
        if re.fullmatch(family.names, name, re.IGNORECASE):
            return family
    raise ValueError(f"unknown algorithm {name}; `gezi list` names them all")


def sources(families: list[Family], backend: str) -> Iterator[Path]:
    for pattern in " ".join([ALWAYS, *(family.sources for family in families)]).split():
        for path in SOURCES.glob(f"{pattern}.c"):
            yield path
            if path.parent.name == "portable":
                shared = BACKENDS[backend].shared
                stems = path.stem, shared.get(path.stem), shared.get(shared.get(path.stem, ""))
                own = (
                    f"{stem}{end}"
                    for stem in stems
                    for end in (".c", f"_{BACKENDS[backend].suffix}.S")
                )
                yield from filter(
                    Path.exists,
                    (
                        SOURCES / ("arch" if name.endswith(".c") else "generated") / backend / name
                        for name in own
                    ),
                )


def flat_name(path: Path) -> str:
    """The prefix keeps it apart from the project's own files."""
    if path.is_relative_to(SOURCES):
        return "_".join(["gezi", *path.relative_to(SOURCES).parts]).replace("_arch_", "_")
    return "gezi.h" if path.name == "gezi.h" else f"gezi_{path.name}"


def export(names: list[str], backend: str, is_small: bool) -> dict[str, str]:
    """The text of each file."""
    families = [family_of(name) for name in names]
    wanted = "|".join(["common", *(family.headers for family in families)])
    umbrella = ROOT / "include/gezi/gezi.h"
    pending, files = [umbrella, *sources(families, backend)], {}

    def flatten(include: re.Match[str]) -> str:
        pending.append(SOURCES / include[1] if include[1] else ROOT / "include" / include[2])
        return f'#include "{flat_name(pending[-1])}"'

    while pending:
        path = pending.pop()
        if flat_name(path) not in files:
            text = path.read_text()
            if path == umbrella:
                text = re.sub(rf"#include <gezi/(?!({wanted})\.h).*\n", "", text)
            for macro, value in ("SMALL", is_small), (backend.upper(), True):
                text = text.replace(f"#define GEZI_{macro} 0", f"#define GEZI_{macro} {value:d}")
            files[flat_name(path)] = INCLUDE.sub(flatten, text)
    return files | {
        "Makefile": MAKEFILE.format(BACKENDS[backend]),
        "LICENSE": (ROOT / "LICENSE").read_text(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="+", metavar="ALG", help="as `gezi list` names them")
    parser.add_argument("--backend", choices=BACKENDS, default="cortex_m4")
    parser.add_argument("--profile", choices=["small", "default"], default="small")
    parser.add_argument("-o", dest="folder", type=Path, required=True, help="a new or empty folder")
    options = parser.parse_args()
    try:
        files = export(options.algorithms, options.backend, options.profile == "small")
        options.folder.mkdir(parents=True, exist_ok=True)
        if any(options.folder.iterdir()):
            raise ValueError(f"{options.folder} is not empty; remove it, or name another folder")
        for name, text in files.items():
            (options.folder / name).write_text(text)
    except (ValueError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
