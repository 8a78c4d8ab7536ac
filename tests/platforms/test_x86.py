"""Each AVX-512 back end keeps to the instructions of its processors."""

import pytest
from support.bochs import Bochs, image
from support.builds import Target, plant
from support.driver import Driver, encode_requests

pytestmark = pytest.mark.deep

PERMUTATION = "gezi_keccak_avx512_x8(states);"


@pytest.mark.parametrize(
    "instruction",
    [
        pytest.param("vpermb %zmm0, %zmm0, %zmm0", id="VBMI"),
        pytest.param("vpcompressw %zmm0, %zmm0", id="VBMI2", marks=pytest.mark.wide),
        pytest.param("vpmadd52luq %zmm0, %zmm0, %zmm0", id="IFMA", marks=pytest.mark.wide),
    ],
)
def test_a_planted_later_instruction_stops_skylake(tmp_path, instruction):
    fault = f'__asm__("{instruction}"); {PERMUTATION}'
    faulty, _ = plant(tmp_path, "host", "arch/avx512bw/keccak.c", PERMUTATION, fault)
    program = image("driver", faulty)
    request = encode_requests([("kem_keygen", "ML-KEM-512", bytes(64))])
    assert "PASSED on avx512\n" in Bochs("avx512").attempt(program, request)[1]
    assert "PASSED" not in Bochs("avx512bw").attempt(program, request)[1]


def test_the_kernels_for_zen5_in_bochs():
    """So they are tested without AVX-512 too. Portable C is held to outside answers elsewhere."""
    requests = [
        ("kem_keygen", "ML-KEM-512", bytes(range(64))),
        ("kem_keygen", "X-Wing", bytes(range(32))),
        ("x25519_batch", bytes(range(32)), bytes(range(100, 132))),
        *(("sig_keygen", f"SLH-DSA-SHAKE-{8 * n}f", bytes(range(3 * n))) for n in (16, 24, 32)),
    ]
    expected = Driver(Target("host", "portable")).ask(requests)
    assert {status for status, *_ in expected} == {"OK"}
    assert Driver(Bochs("avx512", amd=True)).ask(requests) == expected
