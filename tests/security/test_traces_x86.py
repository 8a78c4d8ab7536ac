"""The x86-64 library's machine code takes the same steps whatever the secrets.

docs/evidence.md gives the method.
"""

import re

import pytest
from support.builds import ROOT, Target, on_each_backend, require_cpu
from support.targets import ADX, ZEN5
from support.traces_x86 import Library

pytestmark = pytest.mark.deep

FOLLOWERS = "random", "zeros", "ones"
# SLH-DSA's calls are long. These reach the kernels of each hash and length, and both passes.
USUAL_CALLS = "|".join(
    [
        "([^S]|S[^L]).*",
        "SLH-DSA-SHA2-128f (sign|key_file)",
        "SLH-DSA-SHAKE-128f sign_stream",
        "SLH-DSA-.*-(192|256)f (keygen|refuse_changed_message)",
    ]
)
DEFAULT, VECTOR_BACKENDS = Target("host", "avx512"), on_each_backend("host")[1:]
TARGETS = [
    target
    for preset in ("host", "clang")
    for target in (
        *on_each_backend(preset),
        Target(preset, "avx512", half_width=True),
        Target(preset, "avx512bw", without_crypto=True),
        Target(preset, "avx2", without_crypto=True, amd=True),
        Target(preset, "avx512", amd=True),
    )
]


def quick_only(targets, *quick):
    return [
        pytest.param(target, id=str(target), marks=[pytest.mark.wide] * (target not in quick))
        for target in targets
    ]


def assert_in_step(trace, followers):
    assert trace.passed, "\n".join(map(str, [*trace.findings, *trace.messages]))
    counts = trace.instructions["leader"]
    assert counts and trace.instructions == dict.fromkeys(["leader", *followers], counts)


@pytest.mark.parametrize("target", quick_only(TARGETS, *VECTOR_BACKENDS))
def test_secrets_steer_no_instruction(tmp_path, target):
    require_cpu(target.backend)
    trace = Library(tmp_path, target.preset).trace(target, USUAL_CALLS, FOLLOWERS)
    assert_in_step(trace, FOLLOWERS)
    assert len(trace.instructions["leader"]) > 700


def test_the_form_of_curve25519_with_adx(tmp_path):
    trace = Library(tmp_path, "host").trace(ADX, "(X|Ed)25519 .*", FOLLOWERS)
    assert_in_step(trace, FOLLOWERS)
    assert {"gezi_curve25519_adx_ladder_steps", "gezi_curve25519_adx_point_add"} <= trace.functions


def test_the_kernels_for_zen5(tmp_path):
    require_cpu(ZEN5.backend)
    calls = "X25519 .*|ML-KEM-768 .*|Ciphers chacha_.*|SLH-DSA-SHAKE-128f keygen"
    trace = Library(tmp_path, "host").trace(ZEN5, calls, FOLLOWERS)
    assert_in_step(trace, FOLLOWERS)
    kernels = {f"gezi_keccak_zen5_{name}" for name in ("x1", "x8", "steps16")}
    kernels |= {"gezi_curve25519_zen5_ladder", "xor_two_batches", "xor_batch_and_set"}
    assert kernels <= trace.functions


@pytest.mark.wide
@pytest.mark.parametrize("target", VECTOR_BACKENDS, ids=str)
def test_every_call_of_the_fast_sets_of_slh_dsa(tmp_path, target):
    require_cpu(target.backend)
    trace = Library(tmp_path, "host").trace(target, "SLH-DSA-.*f .*", ["random"])
    assert_in_step(trace, ["random"])


@pytest.mark.wide
def test_the_small_sets_of_slh_dsa(tmp_path):
    require_cpu(DEFAULT.backend)
    trace = Library(tmp_path, "host").trace(DEFAULT, "SLH-DSA-.*s sign", ["random"])
    assert_in_step(trace, ["random"])


@pytest.mark.parametrize(
    "calls",
    [
        pytest.param("ML-KEM-768 decaps|X25519 x25519_public|Ciphers chacha_long", id="short"),
        pytest.param(
            "ML-KEM-768 (keygen|encaps)|ML-DSA-44 (keygen|sign)|(Ed25519|SM2) sign|X25519 x25519",
            id="long",
            marks=pytest.mark.wide,
        ),
    ],
)
@pytest.mark.parametrize("target", quick_only(VECTOR_BACKENDS, DEFAULT))
def test_the_trap_flag_sees_the_same_steps(tmp_path, target, calls):
    """This follower runs each instruction in its place, so it checks the faster stepper too."""
    require_cpu(target.backend)
    assert_in_step(Library(tmp_path, "host").trace(target, calls, ["trapped"]), ["trapped"])


def assembly(text):
    """It has 64 secret bytes at rsi, some secret bits in rcx, and a public buffer at rdi."""
    return (
        f'__asm__ volatile("{text}" : "+c"(bits), "+D"(place), "+S"(noise)'
        ' : : "rax", "xmm0", "xmm1", "xmm2", "memory");'
    )


INDICES = "vpsrld $29, %%{0}mm0, %%{0}mm0;"
YMM_INDICES = "vmovdqu (%%rsi), %%ymm0;" + INDICES.format("y")
# The next two have their secrets only in the upper half of a vector.
HIGH_YMM = "vpxor %%ymm0, %%ymm0, %%ymm0; vinserti128 $1, (%%rsi), %%ymm0, %%ymm0;"
HIGH_ZMM = "vpxor %%ymm0, %%ymm0, %%ymm0; vinserti64x4 $1, (%%rsi), %%zmm0, %%zmm0;"
GATHER = "vpgatherdd %%ymm1, (%%rdi,%%ymm0,4), %%ymm2"
MASK, NO_MASK = "kmovw (%%rsi), %%k1;", "kxnorw %%k1, %%k1, %%k1;"
UNKNOWN = "an instruction that the tracer does not understand"
OUTSIDE_MODE = "a vector multiply under the caller's MXCSR"
UNSTEADY = "movl $0x1F80, (%%rdi); ldmxcsr (%%rdi); {} movl $0x1FBF, (%%rdi); ldmxcsr (%%rdi)"

# For each back end that can run them, the faults and what the tracer must call them.
FAULTS = {
    "avx2": [
        ('if (bits & 2) __asm__ volatile("nop");', "a secret branch"),
        ("place[bits] = 1;", "a secret address"),
        (assembly("sub %%rcx, %%rsp; push %%rax; lea 8(%%rsp,%%rcx), %%rsp"), "a secret address"),
        (assembly("rep stosb"), "a secret length"),
        (assembly(HIGH_YMM + "vpmaskmovd %%ymm1, %%ymm0, (%%rdi)"), "a secret mask"),
        (assembly(YMM_INDICES + "vpcmpeqd %%ymm1, %%ymm1, %%ymm1;" + GATHER), "a secret index"),
        (
            assembly("vpxor %%ymm0, %%ymm0, %%ymm0; vmovdqu (%%rsi), %%ymm1;" + GATHER),
            "a secret mask",
        ),
        (assembly(UNSTEADY.format("vpmullw %%ymm0, %%ymm1, %%ymm1;")), OUTSIDE_MODE),
        (assembly(UNSTEADY.format(HIGH_YMM + "vpmuludq %%ymm0, %%ymm0, %%ymm1;")), OUTSIDE_MODE),
        (assembly("bt %%rcx, (%%rdi)"), UNKNOWN),
        (assembly("maskmovdqu %%xmm0, %%xmm1"), UNKNOWN),
        (assembly("repe cmpsb"), UNKNOWN),
        (assembly("clflush (%%rdi)"), UNKNOWN),
    ],
    "avx512bw": [
        (assembly(MASK + "vmovdqu32 %%zmm0, (%%rdi)%{%%k1%}"), "a secret mask"),
        (assembly(MASK + "vpaddd (%%rdi), %%zmm0, %%zmm0%{%%k1%}"), "a secret mask"),
        (assembly(MASK + "vpcompressd %%zmm0, (%%rdi)%{%%k1%}"), "a secret mask"),
        (
            assembly(
                HIGH_ZMM
                + INDICES.format("z")
                + NO_MASK
                + "vpgatherdd (%%rdi,%%zmm0,4), %%zmm1%{%%k1%}"
            ),
            "a secret index",
        ),
        (
            assembly(
                "vpsrld $29, (%%rsi), %%zmm19;"
                + NO_MASK
                + "vpscatterdd %%zmm0, (%%rdi,%%zmm19,4)%{%%k1%}"
            ),
            "a secret index",
        ),
    ],
}
SOURCE, NOISE = "schemes/ml_kem/k_pke.c", "sample_and_transform(call, &t_hat, &e, i);"


@pytest.mark.parametrize("backend", FAULTS)
@pytest.mark.parametrize("preset", ["host", "clang"])
def test_planted_faults_are_caught_on_their_lines(tmp_path, preset, backend):
    """One library holds them all, each on a line of its own, and the environment chooses."""
    require_cpu(backend)
    planted = [
        f"{NOISE} char *getenv(const char *); static volatile uint8_t buffer[64];"
        "volatile uint8_t *place = buffer; int16_t *noise = t_hat.poly.c;"
        'size_t bits = noise[9] & 63; const int fault = *getenv("FAULT") - 65;',
        *(f"if (fault == {i}) {{ {code} }}" for i, (code, _) in enumerate(FAULTS[backend])),
    ]
    first_line = (ROOT / "src" / SOURCE).read_text().partition(NOISE)[0].count("\n") + 2
    library = Library(tmp_path, preset, SOURCE, NOISE, "\n".join(planted))

    def trace(fault, followers):
        target = Target(preset, backend, wrapper=(f"FAULT={chr(65 + fault)}",))
        return library.trace(target, "ML-KEM-512 keygen", followers)

    assert_in_step(trace(-1, FOLLOWERS), FOLLOWERS)
    for i, (code, what) in enumerate(FAULTS[backend]):
        found = trace(i, FOLLOWERS)
        assert not found.passed and {each.what for each in found.findings} == {what}, code
        for each in found.findings:
            assert re.fullmatch(rf"[\w.]+\+0x\w+ at \S*k_pke.c:{first_line + i}( .*)?", each.place)
    # The trap flag's follower reads the vectors from a signal frame instead.
    assert {each.role for each in trace(4, ["trapped"]).findings} == {"trapped"}


@pytest.mark.wide
def test_a_long_tag_outside_the_mode_is_caught(tmp_path):
    require_cpu("avx2")
    fault = "cipher/chacha20_poly1305.c", "aad_len > len ? aad_len : len", "aad_len"
    found = Library(tmp_path, "host", *fault).trace(
        Target("host", "avx2"), "Ciphers chacha_long", ["random"]
    )
    assert not found.passed and {each.what for each in found.findings} == {OUTSIDE_MODE}
