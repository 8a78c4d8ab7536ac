"""Runs the C tests, and sees each of them catch a planted fault."""

import pytest
from support import targets
from support.builds import Target, cases, planted_program


@pytest.mark.parametrize("target", cases(targets.QUICK, targets.DEEP + targets.EMULATED))
def test_kernels(target):
    target.run("kernels")


@pytest.mark.parametrize("target", cases(targets.QUICK, targets.DEEP))
def test_arguments_entropy_and_threads(target):
    target.run("api")


@pytest.mark.parametrize("target", cases(targets.QUICK, targets.OTHER_COMPILERS))
def test_stack_is_bounded_and_wiped(target):
    target.run("stack")


def test_permutations_on_the_critical_path():
    Target("host", "portable").run("schedule")


FAULTS = {
    "a wrong rounding": (
        "host",
        "kernels",
        "lattice/rounding.c",
        "(bound - 1 + a)",
        "(bound + a)",
        "FAILED",
    ),
    "wrong noise": ("host", "kernels", "lattice/poly16.c", "+ (value >> 4)", "", "FAILED"),
    "a lost lane": ("host", "kernels", "arch/avx2/keccak.c", "count == 1", "count <= 2", "FAILED"),
    "ignored entropy": ("host", "api", "base/random.c", "!= 0) {", "> 0) {", "FAILED"),
    "a shallow wipe": ("host", "stack", "base/wipe.c", "? 2304", "? 256", "FAILED"),
    "an unmarked kernel": (
        "host",
        "stack",
        "ring/products.c",
        "&transform->twiddles, mark)",
        "&transform->twiddles, &GEZI_STACK_UNMARKED)",
        "FAILED",
    ),
    "dirty registers": (
        "host",
        "stack",
        "base/wipe.c",
        "    wipe_vector_registers();",
        "",
        "FAILED",
    ),
    "an overrun": (
        "sanitize",
        "kernels",
        "hash/keccak.c",
        "; i < len;",
        "; i <= len;",
        "AddressSanitizer",
    ),
    "a wide shift": (
        "sanitize",
        "kernels",
        "hash/keccak.c",
        "(-bits & 63)",
        "(64 - bits)",
        "runtime error",
    ),
}


@pytest.mark.deep
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(tmp_path, fault):
    preset, name, source, good, bad, sign = FAULTS[fault]
    program = planted_program(tmp_path, preset, name, source, good, bad)
    backend = "portable" if source.startswith("lattice") else "avx2"
    succeeded, output = Target(preset, backend).attempt(program)
    assert not succeeded and sign in output
