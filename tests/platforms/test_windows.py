"""The library for Windows, in Wine. The `driver` fixture gives it the known answers."""

import re

import pytest
from support.builds import ROOT, archives, build, cases, plant, run
from support.targets import WINDOWS
from support.windows import Wine

from rigs.emulators import wine

pytestmark = pytest.mark.deep

AVX2 = Wine("windows", "avx2")
TUNED = [target for target in WINDOWS if target.backend != "portable"]


@pytest.mark.parametrize("target", cases(TUNED))
def test_kernels(target):
    target.run("kernels")


def some_wide(usual, wide):
    return [*cases(usual), *(pytest.param(v, id=str(v), marks=pytest.mark.wide) for v in wide)]


VARIATIONS = [
    *(Wine("windows", backend) for backend in ("portable", "avx512bw")),
    Wine("windows", "avx2", without_crypto=True, amd=True),
    Wine("windows", "avx512", amd=True),
    Wine("windows", "avx512", half_width=True, without_crypto=True),
]


@pytest.mark.parametrize("target", some_wide([AVX2, Wine("windows", "avx512")], VARIATIONS))
def test_stack_is_wiped_and_saved_registers_survive(target):
    target.run("stack")


@pytest.mark.wide
@pytest.mark.parametrize("target", cases(TUNED))
def test_stack_of_every_set_of_slh_dsa(target):
    target.run("stack", b"SLH-DSA")


@pytest.mark.parametrize("target", cases(TUNED))
def test_exceptions_unwind_and_leave_no_secret(target):
    target.run("exceptions")


@pytest.mark.parametrize("example", ["kem", "ring"])
def test_examples_run_with_the_dll(example):
    """They draw on the system's entropy, and check their own results."""
    folder = build("windows")
    run("wine", folder / f"examples/{example}.exe", cwd=folder, env=wine.environment())


def test_no_wide_vector_is_spilled_by_an_aligned_move():
    """gcc would misalign such a spill in only some calls, depending on the caller's stack."""
    listing = run("x86_64-w64-mingw32-objdump", "-d", build("windows") / "libgezi.a")
    compiled = "".join(part for part in listing.split("\n\n\n") if "endbr64" not in part)
    moves = set(re.findall(r"\tvmov(dq[au]|[au]p)\w* .*[yz]mm.*\(%r[sb]p\)", compiled))
    assert moves and not moves & {"dqa", "ap"}


NO_EXCEPTIONS_FRAME = "base/interrupt.c", "6144 + TILE_BYTES", "0"
FAULTS = {
    "a shallow wipe": ("stack", "base/wipe.c", "5 * (10 * 16 + 2 * 8 + 32)", "0", "&kept"),
    "dirty registers": ("stack", "base/wipe_registers.c", '"0,1,2,3,4,5"\n', '"0"\n', "memmem"),
    "a lost register": (
        "stack",
        "base/wipe_registers.c",
        '"0,1,2,3,4,5"\n',
        '"0,1,2,3,4,5,6"\n',
        "has_marks",
    ),
    "a wipe that misses an exception": ("exceptions", *NO_EXCEPTIONS_FRAME, "handler_mark"),
    "a wrong unwind code": (
        "exceptions",
        "generated/avx2/keccak_x1.S",
        "unwind_allocate 200",
        "unwind_allocate 192",
        "unwinds_to_marks",
    ),
}


@pytest.mark.parametrize("fault", some_wide([*FAULTS][:1], [*FAULTS][1:]))
def test_a_planted_fault_is_caught(tmp_path, fault):
    name, *change, sign = FAULTS[fault]
    faulty, flags = plant(tmp_path, "windows", *change)
    program, main = tmp_path / "program.exe", ROOT / "tests/c/hosted.c"
    run(*flags, main, faulty, *archives("windows", name), "-lbcrypt", "-o", program)
    succeeded, output = AVX2.attempt(program)
    assert not succeeded and re.search(f"FAILED.*{sign}", output)
