"""The proof of the IFMA field kernels holds, and fails on planted faults."""

import re
import runpy

import pytest
from support.builds import ROOT

PROVER = runpy.run_path(str(ROOT / "tools/prove_ifma.py"))
SOURCES = {file: (PROVER["FOLDER"] / file).read_text() for file in PROVER["FIELDS"]}

FAULTS = {
    "a dropped carry": (
        r"(?s)(fe_tighten.*)shift_\w+\([^)]*, 5[12]\)",
        r"\1constant(0)",
        "residue",
    ),
    "a dropped high half": (r"madd_high\((t\d+), [^)]*\)", r"add(\1, constant(0))", "residue"),
    "a wrong constant": (r"constant\((19|1)\)", "constant(18)", "residue"),
    "an overflow": (r"shift_left\((t\d+), \d+\)", r"shift_left(\1, 60)", "overflows"),
    "a wide factor": (
        r"madd_low\((t\d+), a.limb\[1\]",
        r"madd_low(\1, add(a.limb[1], a.limb[1])",
        "52 bits",
    ),
}


@pytest.mark.parametrize("file", SOURCES)
def test_the_shipped_kernels_are_proved(file):
    assert PROVER["prove"](PROVER["FIELDS"][file], SOURCES[file]) == [
        "fe_mul",
        "fe_square",
        "fe_tighten",
    ]


@pytest.mark.parametrize("file", SOURCES)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(file, fault):
    pattern, replacement, cause = FAULTS[fault]
    with pytest.raises(PROVER["ProofError"], match=cause):
        PROVER["prove"](
            PROVER["FIELDS"][file], re.sub(pattern, replacement, SOURCES[file], count=1)
        )
