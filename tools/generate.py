"""Writes the generated sources, or with --check says whether the committed ones are current."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from generators import (
    curve25519,
    ifma25519,
    keccak,
    keccak_aarch64,
    keccak_avx2,
    keccak_avx512,
    keccak_scalar,
    rtl,
    sha2,
    shuffles,
    sm2,
)
from generators.m4 import curves as m4_curves
from generators.m4 import e8 as m4_e8
from generators.m4 import fields as m4_fields
from generators.m4 import keccak as m4_keccak
from generators.m4 import poly16 as m4_poly16
from generators.m4 import ring16 as m4_ring16
from generators.m4 import ring32 as m4_ring32
from generators.m4 import rounding as m4_rounding
from generators.m4 import trinomial as m4_trinomial
from generators.ring16 import Q3329, Q7681_7LAYER, Q7681_8LAYER, Ring, VectorTables
from generators.ring32 import Q8380417
from generators.riscv import fields as riscv_fields
from generators.riscv import keccak as riscv_keccak
from generators.riscv import rings as riscv_rings
from generators.trinomial import RINGS, TrinomialTables

SOURCES = Path(__file__).resolve().parent.parent / "src/generated"


def ring16_files(
    name: str, ring: Ring, tables: type[VectorTables] = VectorTables
) -> dict[str, Callable[[], str]]:
    return {
        f"common/{name}_constants.h": ring.constants,
        f"portable/{name}_tables.h": ring.portable_tables,
        f"avx2/{name}_tables.h": tables(ring, 8).text,
        f"avx512/{name}_tables.h": tables(ring, 16).text,
        f"aarch64/{name}_tables.h": tables(replace(ring, barrett_twiddles=True), 4).text,
    }


CORTEX_M4: dict[str, Callable[[], str]] = {
    "keccak": m4_keccak.source_file,
    "fields": m4_fields.source_file,
    "e8": m4_e8.source_file,
    "rounding": m4_rounding.source_file,
    "poly16": m4_poly16.source_file,
    "q8380417": partial(m4_ring32.source_file, "q8380417", Q8380417),
    **{
        name: partial(m4_ring16.source_file, name, ring)
        for name, ring in {
            "q3329": Q3329,
            "q7681_8layer": Q7681_8LAYER,
            "q7681_7layer": Q7681_7LAYER,
        }.items()
    },
    **{
        name: partial(m4_trinomial.source_file, name, ring, holds_keys=name != "trinomial7681")
        for name, ring in RINGS.items()
    },
    **{field: partial(m4_curves.source_file, field) for field in m4_curves.FIELDS},
}

RISCV = {"keccak": riscv_keccak.source, "fields": riscv_fields.source, **riscv_rings.SOURCES}

OUTPUTS: dict[str, Callable[[], str]] = {
    "../../rtl/gezi_twiddles.sv": rtl.twiddles,
    "portable/keccak_tables.h": keccak.portable_tables,
    "aarch64/keccak_lanes.S": keccak_aarch64.source_file,
    "avx2/keccak_x1.S": keccak_scalar.source_file,
    "avx2/keccak_x4.S": keccak_avx2.source_file,
    "avx512/keccak_lanes.S": keccak_avx512.source_file,
    **ring16_files("q3329", Q3329),
    **ring16_files("q7681_8layer", Q7681_8LAYER),
    **ring16_files("q7681_7layer", Q7681_7LAYER),
    **{
        path: generator
        for name, ring in RINGS.items()
        for path, generator in ring16_files(name, ring, TrinomialTables).items()
    },
    "common/sha2_tables.h": sha2.tables,
    "common/q8380417_constants.h": Q8380417.constants,
    "portable/q8380417_tables.h": Q8380417.portable_tables,
    "avx2/q8380417_tables.h": lambda: Q8380417.vector_tables(units=8),
    "avx512/q8380417_tables.h": lambda: Q8380417.vector_tables(units=16),
    "aarch64/q8380417_tables.h": Q8380417.neon_tables,
    "common/curve25519_constants.h": curve25519.constants,
    "common/curve25519_tables.c": curve25519.tables,
    "avx512/fe25519_x4.h": lambda: ifma25519.source_file(chained=False),
    "avx512/fe25519_x8.h": lambda: ifma25519.source_file(chained=True),
    "common/sm2_constants.h": sm2.constants,
    "common/sm2_table.c": sm2.table,
    "avx512/fe_sm2.h": sm2.ifma_field,
    "common/compaction.h": shuffles.compaction,
    "avx512/shuffle_tables.h": shuffles.avx512,
    **{f"cortex_m4/{name}_thumb.S": generator for name, generator in CORTEX_M4.items()},
    **{f"riscv/{name}_rv.S": generator for name, generator in RISCV.items()},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a difference")
    check = parser.parse_args().check
    for path in sorted(SOURCES.rglob("*")):
        if path.is_file() and path.relative_to(SOURCES).as_posix() not in OUTPUTS:
            if check:
                sys.exit(f"{path} has no generator: move it out, or run tools/generate.py")
            path.unlink()
    for name, generator in OUTPUTS.items():
        path, text = SOURCES / name, generator()
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(
                f"src/generated/{name} differs from its generator's output: run tools/generate.py"
            )
        path.write_text(text)


if __name__ == "__main__":
    main()
