"""The proof of the curves' formulas holds, and fails on planted faults."""

import shutil

import pytest
from proofs import ProofError, curves
from proofs.curves import mulx, thumb

pytestmark = pytest.mark.deep

SERIAL, TEN_LIMBS = "arch/avx2/curve25519.c", "arch/avx2/curve25519_lanes.c"
X4, X8 = "arch/avx512/curve25519_x4.c", "arch/avx512/curve25519_x8.c"
ZEN5, LONE_LADDER = "arch/avx512/curve25519_zen5.c", "arch/avx512/lone_ladder.tmpl.h"
IFMA25519 = "arch/avx512/ifma25519.tmpl.h"
SM2_X4, SM2_X8 = "arch/avx512/sm2_x4.c", "arch/avx512/sm2.c"
FORMULAS, SM2_FORMULAS = curves.FORMULAS
LIMB = "a limb is out of range"


def fault(name, file, edited, old, new, cause, is_wide=True):
    return pytest.param(file, edited, old, new, cause, id=name, marks=[pytest.mark.wide] * is_wide)


FAULTS = [
    fault(
        "no carry before a ladder's product",
        TEN_LIMBS,
        FORMULAS,
        "fe e = fe_tighten(minus(aa, bb));",
        "fe e = LIMBWISE(fe, minus(aa, bb).limb[i]);",
        f"ladder_step: .*{LIMB}",
        is_wide=False,
    ),
    fault(
        "too small a multiple of p",
        X4,
        LONE_LADDER,
        "constant(fe_bias[i])",
        "constant(fe_bias[i] / 32)",
        f"fe_carry: {LIMB}",
        is_wide=False,
    ),
    fault(
        "a state that overflows only after many steps",
        X8,
        FORMULAS,
        "r->z3 = times(difference, u);",
        "r->z3 = plus(r->z3, fe_loosen(u));",
        f"ladder_step: fe_tighten: {LIMB}",
    ),
    fault(
        "too many terms in one lane",
        SM2_X4,
        SM2_X4,
        "-1, -1, -9, -3",
        "-1, -1, -29, -3",
        f"point_add: fe_tighten: {LIMB}",
    ),
    fault(
        "no carry in a doubling",
        SM2_X8,
        SM2_FORMULAS,
        "z = fe_tighten(fe_add(yz, yz));",
        "z = LIMBWISE(fe, add(yz.limb[i], yz.limb[i]));",
        f"shift: fe_square: {LIMB}",
    ),
    fault(
        "a start that is not reduced",
        SERIAL,
        "arch/curve/curve25519_serial.tmpl.h",
        "rungs r = {fe_small(1),",
        "rungs r = {fe_sub(fe_small(1), fe_small(0)),",
        "a coordinate is out of range",
    ),
    fault(
        "no carry after a negation",
        X4,
        X4,
        "return fe_tighten(LIMBWISE(\n        fe_loose, _mm256_mask_sub_epi64(swapped",
        "return (LIMBWISE(\n        fe, _mm256_mask_sub_epi64(swapped",
        f"point_add: fe_mul: {LIMB}",
    ),
    fault(
        "no carry before the exit",
        X4,
        LONE_LADDER,
        "last = fe_tighten(state);",
        "last = LIMBWISE(fe, state.limb[i]);",
        f"fe_lane: {LIMB}",
    ),
    fault(
        "a selection by something other than a mask",
        TEN_LIMBS,
        TEN_LIMBS,
        "opaque(_mm256_cmpgt_epi64(constant(0), a))",
        "opaque(a)",
        LIMB,
    ),
    fault(
        "the last table entry above 2^255",
        TEN_LIMBS,
        curves.TABLES[0],
        "0x7761455e7b1c669c",
        "0xf761455e7b1c669c",
        "fe_from_words: a number is out of range",
    ),
    fault(
        "loose lanes handed to another file",
        SM2_X8,
        SM2_X8,
        "    gezi_sm2_x4_sum_of_four(",
        "    total.z.limb[4] += total.z.limb[4];\n    gezi_sm2_x4_sum_of_four(",
        "an input is out of range",
    ),
    fault(
        "a bit lost on entry",
        SM2_X4,
        "arch/avx512/ifma_sm2.tmpl.h",
        "(w[1], w[2], 36), 52)",
        "(w[1], w[2], 36), 51)",
        "from_words gives a wrong number",
    ),
    fault(
        "a carry lost on exit",
        X4,
        IFMA25519,
        "sum >>= 64;",
        "sum = (uint32_t)(sum >> 64);",
        "fe_lane gives a wrong number",
    ),
    fault("a wrong fold", X8, IFMA25519, "i == 0 ? 38 : 2", "i == 0 ? 19 : 2", "wrong residue"),
    fault(
        "no carry after the product by a24",
        ZEN5,
        ZEN5,
        "fe_carry(factors)",
        "LIMBWISE(fe, factors.limb[i])",
        f"fe_mul: {LIMB}",
    ),
    fault(
        "assembly that the prover does not know",
        X4,
        "arch/x86/limbs.tmpl.h",
        '__asm__("" :',
        '__asm__("vpaddq %0, %0, %0" :',
        "unknown",
    ),
]


def planted(folder, files, edited, old, new):
    """A copy of what the proofs of those files read, with one change."""
    for file in (*files, *curves.TABLES, mulx.FILE):
        for needed in curves.included(curves.SOURCES, file):
            (folder / needed).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(curves.SOURCES / needed, folder / needed)
    text = (folder / edited).read_text()
    assert old in text
    (folder / edited).write_text(text.replace(old, new, 1))
    return folder


def test_every_formula_is_proved_and_one_without_proof_is_reported(tmp_path):
    files = curves.lazy_files(curves.SOURCES)
    assert set(files) >= {SERIAL, TEN_LIMBS, X4, X8, SM2_X4, SM2_X8}
    proofs = {file: curves.prove_file(curves.SOURCES, file) for file in files}
    curves.check_coverage(curves.SOURCES, proofs)
    new = "GEZI_INLINE fe_loose cubed(fe a)\n{\n}\n\nGEZI_INLINE"
    for file in FORMULAS, SM2_FORMULAS, X4:
        with pytest.raises(ProofError, match="never reaches cubed"):
            curves.check_coverage(planted(tmp_path, files, file, "GEZI_INLINE", new), proofs)


@pytest.mark.parametrize(("file", "edited", "old", "new", "cause"), FAULTS)
def test_a_planted_fault_is_caught(tmp_path, file, edited, old, new, cause):
    with pytest.raises(ProofError, match=cause):
        curves.prove_file(planted(tmp_path, [file], edited, old, new), file)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    adc r9, 0\n    mov qword ptr [rsp+16]", "    mov qword ptr [rsp+16]", "may be lost"),
        ("    cmovc r11, qword ptr [rip+LOCAL(constants)+0]\n", "", "may be lost"),
        ("0x7fffffffffffffff", "0xbfffffffffffffff", "not reduced"),
        ("shld rcx", "shrd rcx", "unknown instruction"),
        ("    shr r10, 1\n", "", "adx.*(not reduced|may be lost)"),
    ],
    ids=["short chain", "no second correction", "weak reduction", "unknown instruction", "top bit"],
)
def test_a_fault_in_the_mulx_assembly_is_caught(old, new, cause):
    source = (curves.SOURCES / mulx.FILE).read_text()
    assert old in source
    with pytest.raises(ProofError, match=cause):
        mulx.prove(source.replace(old, new, 1))


def test_the_thumb_assembly_is_proved():
    proved = thumb.prove((curves.SOURCES / thumb.FILE).read_text())
    assert proved == ["gezi_field25519_m4_shift_in", "gezi_field25519_m4_ladder"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("sbcs r7, r7, #0", "mov r7, r7", "may be lost"),
        ("ldr r9, [sp, #188]", "ldr r9, [sp, #124]", "may be lost"),
        ("bic r2, r9, #0x80000000", "mov r2, r9", "overflows"),
        ("bic r8, r10, #0x80000000", "bic r8, r10, #0x40000000", "not reduced"),
        ("sel r0", "usat r0", "unknown instruction"),
    ],
    ids=[
        "a short chain",
        "an unreduced operand",
        "no reduction",
        "a weak reduction",
        "an unknown instruction",
    ],
)
def test_a_fault_in_the_thumb_assembly_is_caught(old, new, cause):
    source = (curves.SOURCES / thumb.FILE).read_text()
    assert old in source
    with pytest.raises(ProofError, match=cause):
        thumb.prove(source.replace(old, new, 1))
