"""The proof of the IFMA field kernels holds, and fails on planted faults."""

import re
import runpy

import pytest
from support.builds import ROOT

PROVER = runpy.run_path(str(ROOT / "tools/prove_ifma.py"))
SOURCES = {lanes: (ROOT / f"src/arch/avx512/fe25519_x{lanes}.h").read_text() for lanes in (4, 8)}

FAULTS = {
    "a dropped carry": (
        r"add\((t\d+), t\d+\);(\n    return \(fe\))",
        r"add(\1, constant(0));\2",
        "residue",
    ),
    "a dropped high half": (r"madd_high\((t\d+), [^)]*\)", r"add(\1, constant(0))", "residue"),
    "a wrong fold": (r"constant\(19\)", "constant(18)", "residue"),
    "too small a bias": (r"constant\(0x7\w+\)", "constant(0)", "overflows"),
    "a wide factor": (
        r"madd_low\((t\d+), a.limb\[1\]",
        r"madd_low(\1, add(a.limb[1], a.limb[1])",
        "52 bits",
    ),
}


@pytest.mark.parametrize("lanes", SOURCES)
def test_the_shipped_kernels_are_proved(lanes):
    assert PROVER["prove"](SOURCES[lanes]) == ["fe_mul", "fe_square", "fe_tighten"]


@pytest.mark.parametrize("lanes", SOURCES)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(lanes, fault):
    pattern, replacement, cause = FAULTS[fault]
    with pytest.raises(PROVER["ProofError"], match=cause):
        PROVER["prove"](re.sub(pattern, replacement, SOURCES[lanes], count=1))
