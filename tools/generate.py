"""Writes the generated sources, or with --check says whether the committed ones are current."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from generators import (
    curve25519,
    ifma25519,
    keccak,
    keccak_avx2,
    keccak_avx512,
    keccak_scalar,
    sha2,
    shuffles,
    sm2,
)
from generators.ring16 import Q3329, Q7681, S7681, VectorTables
from generators.ring32 import Q8380417
from generators.trinomial import RINGS, TrinomialTables

SOURCES = Path(__file__).resolve().parent.parent / "src"


def ring16_files(
    name: str, avx2: VectorTables, avx512: VectorTables
) -> dict[str, Callable[[], str]]:
    return {
        f"lattice/{name}_constants.h": avx2.ring.constants,
        f"lattice/{name}_tables.h": avx2.ring.portable_tables,
        f"arch/avx2/{name}_tables.h": avx2.text,
        f"arch/avx512/{name}_tables.h": avx512.text,
    }


OUTPUTS: dict[str, Callable[[], str]] = {
    "hash/keccak_tables.h": keccak.portable_tables,
    "arch/avx2/keccak_x1.S": keccak_scalar.source_file,
    "arch/avx2/keccak_x4.S": keccak_avx2.source_file,
    "arch/avx512/keccak_lanes.S": keccak_avx512.source_file,
    **ring16_files("q3329", VectorTables(Q3329, 8), VectorTables(Q3329, 16)),
    **ring16_files("q7681", VectorTables(Q7681, 8), VectorTables(Q7681, 16)),
    **ring16_files("s7681", VectorTables(S7681, 8), VectorTables(S7681, 16)),
    **{
        path: generator
        for name, ring in RINGS.items()
        for path, generator in ring16_files(
            name, TrinomialTables(ring, 8), TrinomialTables(ring, 16)
        ).items()
    },
    "hash/sha2_tables.h": sha2.tables,
    "lattice/q8380417_constants.h": Q8380417.constants,
    "lattice/q8380417_tables.h": Q8380417.portable_tables,
    "arch/avx2/q8380417_tables.h": lambda: Q8380417.vector_tables(units=8),
    "arch/avx512/q8380417_tables.h": lambda: Q8380417.vector_tables(units=16),
    "curve/curve25519_constants.h": curve25519.constants,
    "curve/curve25519_tables.c": curve25519.tables,
    "arch/avx512/fe25519_x4.h": lambda: ifma25519.source_file(chained=False),
    "arch/avx512/fe25519_x8.h": lambda: ifma25519.source_file(chained=True),
    "curve/sm2_constants.h": sm2.constants,
    "curve/sm2_table.c": sm2.table,
    "arch/avx512/fe_sm2.h": sm2.ifma_field,
    "arch/avx2/shuffle_tables.h": shuffles.avx2,
    "arch/avx512/shuffle_tables.h": shuffles.avx512,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a difference")
    check = parser.parse_args().check
    for name, generator in OUTPUTS.items():
        path, text = SOURCES / name, generator()
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(f"src/{name} differs from its generator's output: run tools/generate.py")
        path.write_text(text)


if __name__ == "__main__":
    main()
