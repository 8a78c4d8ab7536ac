"""Runs the C tests, and sees each of them catch a planted fault."""

import re

import pytest
from support import targets
from support.builds import ROOT, Target, build, cases, planted_program, run


@pytest.mark.parametrize(
    "target", cases([*targets.QUICK, targets.ZEN5], targets.DEEP + targets.EMULATED)
)
def test_kernels(target):
    target.run("kernels")


@pytest.mark.parametrize("target", cases(targets.QUICK, targets.DEEP))
def test_arguments_entropy_and_threads(target):
    target.run("api")


@pytest.mark.parametrize(
    "target",
    cases(
        [*targets.QUICK, targets.WITHOUT_CRYPTO, targets.ADX, targets.ZEN5], targets.OTHER_BUILDS
    ),
)
def test_stack_is_bounded_and_wiped(target):
    target.run("stack")


@pytest.mark.wide
@pytest.mark.parametrize("target", targets.QUICK, ids=str)
def test_stack_of_every_set_of_slh_dsa(target):
    target.run("stack", b"SLH-DSA")


@pytest.mark.parametrize("target", cases(targets.QUICK, [targets.HARDENED, targets.X86_32]))
def test_signals_leave_no_secret(target):
    """Portable code takes too many instructions to step through more than the short calls."""
    target.run("signals", b"" if target.backend == "portable" else b"all")


def test_signals_leave_no_secret_where_nothing_can_watch_for_them(monkeypatch):
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.pthread.rseq=0")
    Target("host", "portable").run("signals")


# These functions handle only public data. gezi_wipe takes a secret, but never reads it.
WITHOUT_SECRETS = """
    name_explain backend version status_message wipe
    kem_find kem_at kem_public_size kem_private_size
    sig_find sig_at sig_public_size sig_private_size sig_prepare_public sig_prehash_suffices
    sig_mu_init sig_mu_prehashed sig_verify_prepared sig_verify_mu sig_verify_mu_prepared
    sig_default_context sig_has_integer_key sig_import sig_max_der_len sig_mu_init_literal
    sig_prehash_variant sig_to_der sig_verify_init sig_verify_final sig_verify_prehashed
    kem_known_answers module_kem_known_answers module_kem_create module_kem_free
    kex_find kex_at key_import_public key_prehash_find
    hash_find hash_at hash_full_len
    hpke_kem_at hpke_kdf_at hpke_aead_at
    sig_explain sm2_ciphertext_explain
    sm2_mu_init sm2_import_public sm2_import_signature sm2_signature_to_der sm2_convert_ciphertext
    is_prime ntt_primes primitive_root root_of_unity mod_init
    ring_create_quotient ring_create_stoppable module_kem_create_stoppable sampler_stop_on
    ring_create ring_free ring_work_len gaussian_create gaussian_free
    rlwe_create rlwe_free rlwe_log2_failure rlwe_message_len
"""


def test_every_exported_function_is_checked_or_has_no_secret():
    """The static functions of secrets*.c are the checked calls; the others only set them up."""
    sources = "".join(path.read_text() for path in (ROOT / "tests/c").glob("secrets*.c"))
    calls = "".join(re.findall(r"(?ms)^static void \w+\(.*?^}", sources))
    listing = run("nm", "--dynamic", "--defined-only", build("host") / "libgezi.so")
    unchecked = set(re.findall(r" T gezi_(\w+)", listing)) - set(re.findall(r"gezi_(\w+)\(", calls))
    assert unchecked == set(WITHOUT_SECRETS.split())


def test_permutations_on_the_critical_path():
    Target("host", "portable").run("schedule")


DIRTY_REGISTERS = "base/wipe_registers.c", "    wipe_vector_registers();", ""
FAULTS = {
    "a wrong rounding": (
        "host",
        "kernels",
        "arch/portable/rounding.c",
        "(bound - 1 + a)",
        "(bound + a)",
        "FAILED",
    ),
    "wrong noise": ("host", "kernels", "arch/portable/poly16.c", "+ (value >> 4)", "", "FAILED"),
    "a lost lane": ("host", "kernels", "arch/avx2/keccak.c", "count == 1", "count <= 2", "FAILED"),
    "ignored entropy": ("host", "api", "base/random.c", "!= 0) {", "> 0) {", "FAILED"),
    "a child that passes for its parent": (
        "host",
        "api",
        "base/process.c",
        "len, MADV_WIPEONFORK",
        "len, MADV_NORMAL",
        "FAILED",
    ),
    "an unwiped secret of HPKE": (
        "host",
        "stack",
        "api/hpke.c",
        "    gezi_wipe(shared_secret, sizeof shared_secret);\n    return GEZI_OK;",
        "return GEZI_OK;",
        "FAILED",
    ),
    "a race for a nonce": (
        "host",
        "api",
        "api/hpke_context.c",
        "!atomic_compare_exchange_strong(&self->seq, seq, *seq + 1)",
        "(self->seq = *seq + 1) == 0",
        "FAILED",
    ),
    "a race to open a replay": (
        "host",
        "api",
        "api/hpke_context.c",
        "atomic_compare_exchange_strong(&self->seq, &seq, seq + 1)",
        "(self->seq = seq + 1)",
        "FAILED",
    ),
    "a shallow wipe": ("host", "stack", "base/wipe.c", "? 2304", "? 256", "FAILED"),
    "an unmarked kernel": (
        "host",
        "stack",
        "toolkit/products.c",
        "&transform->twiddles, mark)",
        "&transform->twiddles, (gezi_stack_note(mark), &GEZI_STACK_UNMARKED))",
        "FAILED",
    ),
    "dirty registers": ("host", "stack", *DIRTY_REGISTERS, "FAILED"),
    "unwiped coins": (
        "host",
        "stack",
        "api/request.c",
        "gezi_wipe(coins, coins_len);",
        "",
        "FAILED",
    ),
    "an unwiped key of a stream": (
        "host",
        "stack",
        "api/sig_stream.c",
        "gezi_wipe(sk, sizeof sk);",
        "",
        "FAILED",
    ),
    "an unnoticed change": (
        "host",
        "api",
        "api/sig_stream.c",
        "(randomizer, again, sizeof",
        "(again, again, sizeof",
        "FAILED",
    ),
    "an unwiped expanded key": (
        "host",
        "stack",
        "api/request.c",
        "gezi_wipe(sk, sizeof sk);",
        "",
        "FAILED",
    ),
    "a wipe that misses a signal frame": (
        "host",
        "signals",
        "base/interrupt.c",
        "(stated != 0 ? stated : UNSTATED_FRAME)",
        "0",
        "FAILED",
    ),
    "a blind watch": (
        "host",
        "signals",
        "base/interrupt.c",
        " && *current_sequence() == (uintptr_t)&empty_sequence",
        "",
        "FAILED",
    ),
    "registers for a late signal": ("host", "signals", *DIRTY_REGISTERS, "FAILED"),
    "an overrun": (
        "sanitize",
        "kernels",
        "arch/portable/keccak.c",
        "; i < len;",
        "; i <= len;",
        "AddressSanitizer",
    ),
    "a wide shift": (
        "sanitize",
        "kernels",
        "arch/portable/keccak.c",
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
    backend = (
        "portable" if source.startswith("arch/portable/") and "keccak" not in source else "avx2"
    )
    succeeded, output = Target(preset, backend).attempt(program)
    assert not succeeded and sign in output
