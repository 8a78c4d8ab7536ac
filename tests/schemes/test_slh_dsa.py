"""SLH-DSA on every back end and profile, against NIST's answers and OpenSSL's."""

import hashlib
import hmac
import itertools
from functools import cache

import pytest
from support import oracles, targets
from support.acvp import acvp_cases
from support.builds import Target, cases
from support.driver import NUMBERS, Driver

PLAIN, PREPARED = range(2)
MESSAGE, CONTEXT = bytes(range(200)), b"firmware"

# SHA-256 of pk and the deterministic signature of MESSAGE in CONTEXT, from the seed 0, 1, 2, ...
# OpenSSL 4.0 computed them.
PINNED = {
    "SLH-DSA-SHA2-128s": "12a1f96ac88728f97b2dbf580735793acb2eb3faa6880c142d124fd6be79320f",
    "SLH-DSA-SHA2-128f": "0dab38a59c518c1f19c60b514a7c8255395c7039ffbf842bcb18abdaafa24904",
    "SLH-DSA-SHA2-192s": "9048bc9e38f93d2de3b97f66f64960c863129dee9c3748f98a6f95ce02cb996d",
    "SLH-DSA-SHA2-192f": "ec3e47bddaedb81090ae55ec9dd47dda8ab3872a115e6cde3b2b545b78c05411",
    "SLH-DSA-SHA2-256s": "2f4d1c63e51f346d2f74866de5fdd952f1b7690354e457bf804adaca8c69e8d1",
    "SLH-DSA-SHA2-256f": "0b99b09d5ef3d6fae454775de2e92b85a2bd9cbb5a52cd11c6f3765013a3bc46",
    "SLH-DSA-SHAKE-128s": "042734fafb00afd009fe2f77e797d089cad734babbc7c62d7d361c6723980a33",
    "SLH-DSA-SHAKE-128f": "54ae3d410131b47397db7b8b97e6a00bb915be1a2b2ca7422f0c4b844a1d013b",
    "SLH-DSA-SHAKE-192s": "b0031705ad36daceaf6c9aa23687be64b0269e582a63158fcf0376f3b653ac9c",
    "SLH-DSA-SHAKE-192f": "b61cc6317fe9e3e2c37fae819c225ce6b29c37b42331a8f731ec8a0974e4a6e1",
    "SLH-DSA-SHAKE-256s": "7be7828f56313c7530468ffd21ec8c668e9f38ac834db24c7ab74a53ffb19e63",
    "SLH-DSA-SHAKE-256f": "030090f3c39e9fc318bf743b5b24afc82c967e3e87fc53faae6298d673e38a64",
}
FAST = [name for name in PINNED if name.endswith("f")]
SLOW = [name for name in PINNED if name.endswith("s")]
FASTEST = ["SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f"]
X86 = [*targets.QUICK, targets.WITHOUT_CRYPTO, targets.ZEN5]


def acvp_groups():
    """The slow sets are wide. So are the larger fast ones without lanes, where they take long."""
    wide = [pytest.mark.deep, pytest.mark.wide]
    larger = [name for name in FAST if name not in FASTEST]
    for target in X86:
        marks = wide if target.backend == "portable" else []
        yield pytest.param(target, FASTEST, id=f"{target}-fastest")
        yield pytest.param(target, larger, id=f"{target}-larger", marks=marks)
        yield pytest.param(target, SLOW, id=f"{target}-slow", marks=wide)


def n_of(name):
    return int(name[-4:-1]) // 8


def seed_of(name):
    return bytes(range(3 * n_of(name)))


def signing(name, sk, way=PLAIN):
    return "sig_sign", name, way, sk, MESSAGE, CONTEXT, bytes(n_of(name))


def checked_example(driver, name):
    [(_, pk, sk)] = driver.ask([("sig_keygen", name, seed_of(name))])
    [(status, signature)] = driver.ask([signing(name, sk)])
    assert (status, sk) == ("OK", seed_of(name)[: 2 * n_of(name)] + pk)
    assert hashlib.sha256(pk + signature).hexdigest() == PINNED[name]
    return pk, sk, signature


@cache
def example(name):
    return checked_example(Driver(Target("host", "avx2")), name)


def verifying(name, pk, signature, message=MESSAGE, context=CONTEXT, way=PLAIN):
    return "sig_verify", name, way, pk, message, context, signature


@pytest.mark.parametrize(("target", "names"), list(acvp_groups()))
def test_acvp_key_generation(target, names, vectors):
    pairs = [
        (
            ("sig_keygen", name, case["skSeed"] + case["skPrf"] + case["pkSeed"]),
            ("OK", case["pk"], case["sk"]),
        )
        for name, case in acvp_cases(vectors, "SLH-DSA-keyGen-FIPS205.json", "slh-dsa")
        if name in names
    ]
    assert len(pairs) == 10 * len(names)
    Driver(target).check(pairs)


def two_passes(name, sk, opt_rand, message):
    """R, and the hash that H_msg starts from (FIPS 205, section 11)."""
    n = n_of(name)
    sk_prf, pk = sk[n : 2 * n], sk[2 * n :]
    if "SHAKE" in name:
        r = hashlib.shake_256(sk_prf + opt_rand + message).digest(n)
        return r, hashlib.shake_256(r + pk + message).digest(64)
    sha2 = "sha256" if n == 16 else "sha512"
    r = hmac.digest(sk_prf, opt_rand + message, sha2)[:n]
    return r, hashlib.new(sha2, r + pk + message).digest()


# The last arcs of NIST's identifiers of hashes, from 1.
PREHASHES = [
    *("SHA-256", "SHA-384", "SHA-512", "SHA-224", "SHA-512/224", "SHA-512/256"),
    *("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE128", "SHAKE256"),
]


def prehash_message(prehash, digest, context):
    """M' of Algorithm 23."""
    oid = bytes.fromhex("06096086480165030402") + bytes([1 + PREHASHES.index(prehash)])
    return bytes([1, len(context)]) + context + oid + digest


def acvp_pairs(name, case):
    n, sk, message, signature = n_of(name), case["sk"], case["message"], case["signature"]
    coins = case.get("additionalRandomness", bytes(n))
    signed_and_verified = "OK", signature, NUMBERS["OK"]
    opt_rand = sk[2 * n : 3 * n] if case["deterministic"] else coins
    if case["signatureInterface"] == "internal":
        passes = two_passes(name, sk, opt_rand, message)
        yield ("slh_dsa_internal", name, sk, *passes), signed_and_verified
    elif case["preHash"] == "pure":
        yield ("sig_sign", name, PLAIN, sk, message, case["context"], coins), ("OK", signature)
        yield verifying(name, sk[2 * n :], signature, message, case["context"]), "OK"
    else:
        prehash = case["hashAlg"].replace("SHA2-", "SHA-").replace("SHAKE-", "SHAKE")
        digest = oracles.digest(prehash, message, 32 if prehash == "SHAKE128" else 64)
        request = "slh_dsa_prehashed", name, sk, prehash, digest, case["context"], coins, signature
        if len(digest) >= 2 * n:
            yield request, signed_and_verified
        else:
            # The public call refuses to sign with a weak hash, but verifies.
            yield request, ("ARGUMENT", bytes(len(signature)), NUMBERS["OK"])
            message = prehash_message(prehash, digest, case["context"])
            passes = two_passes(name, sk, opt_rand, message)
            yield ("slh_dsa_internal", name, sk, *passes), signed_and_verified
        yield verifying(name, sk[2 * n :], signature, digest, case["context"]), "SIGNATURE"


@pytest.mark.parametrize(("target", "names"), list(acvp_groups()))
def test_acvp_signing(target, names, vectors):
    everything = acvp_cases(vectors, "SLH-DSA-sigGen-FIPS205.json", "slh-dsa")
    chosen = [(name, case) for name, case in everything if name in names]
    assert len(chosen) == 6 * len(names)
    Driver(target).check(pair for each in chosen for pair in acvp_pairs(*each))


@pytest.mark.parametrize("name", PINNED)
def test_every_set_signs_as_openssl_and_verifies_everywhere(name):
    pk, _, signature = example(name)
    for target in targets.QUICK[0], targets.QUICK[-1]:
        Driver(target).check([(verifying(name, pk, signature), "OK")])


def test_fast_sets_sign_as_openssl(native_driver):
    for name in [*FASTEST, "SLH-DSA-SHA2-192f"]:
        pk, _, signature = checked_example(native_driver, name)
        native_driver.check([(verifying(name, pk, signature), "OK")])


def test_keys_and_verification_on_every_processor(driver_without_bochs):
    for name in FASTEST:
        pk, sk, signature = example(name)
        driver_without_bochs.check(
            [
                (("sig_keygen", name, seed_of(name)), ("OK", pk, sk)),
                (verifying(name, pk, signature), "OK"),
            ]
        )


OTHER_PROCESSORS = [
    *targets.CORTEX_M4[:2],
    targets.BIG_ENDIAN,
    targets.CORNER_SHARDS[2],
    targets.AARCH64[0],
]


@pytest.mark.parametrize("target", cases([], OTHER_PROCESSORS))
def test_signing_on_other_processors(target):
    name = FASTEST[0]
    _, sk, signature = example(name)
    Driver(target).check([(signing(name, sk), ("OK", signature))])


@pytest.mark.parametrize("name", PINNED)
def test_any_change_is_refused(name):
    pk, _, signature = example(name)
    n = n_of(name)
    # Every value of one set's signature. Of the others', the ends and a spread in between.
    values = len(signature) // n
    chosen = {0, values - 1, *range(1, values, 1 if name == "SLH-DSA-SHA2-128s" else 97)}
    requests = [
        *(verifying(name, pk, oracles.flip(signature, 8 * n * i + i % (8 * n))) for i in chosen),
        *(verifying(name, oracles.flip(pk, bit), signature) for bit in (0, 8 * n, 16 * n - 1)),
        verifying(name, pk, signature, message=oracles.flip(MESSAGE, 1599)),
        verifying(name, pk, signature, message=MESSAGE + b"\0"),
        verifying(name, pk, signature, context=b""),
        verifying(name, pk, signature, context=oracles.flip(CONTEXT, 0)),
        verifying(name, pk, signature, CONTEXT[-1:] + MESSAGE, CONTEXT[:-1]),
    ]
    Driver(Target("host", "avx2")).check(
        [
            (verifying(name, pk, signature, way=PREPARED), "OK"),
            *((request, "SIGNATURE") for request in requests),
            (verifying(name, pk, signature[:-1]), "LENGTH"),
            (verifying(name, pk, signature + b"\0"), "LENGTH"),
            (verifying(name, pk, signature, context=bytes(256)), "LENGTH"),
        ]
    )


@pytest.mark.parametrize("target", cases([Target("host", "avx2"), targets.QUICK[-1]]))
def test_a_key_whose_root_is_wrong_never_signs(target):
    pairs = []
    for name in FASTEST:
        pk, sk, signature = example(name)
        pairs += [(signing(name, key, PREPARED), ("OK", signature)) for key in (sk, seed_of(name))]
        pairs.append((("sig_public_key", name, sk), ("OK", pk)))
        # SK.seed, PK.seed, and each end of PK.root. Any SK.prf makes a sound key.
        for bit, way in itertools.product((0, 256, 384, 511), (PLAIN, PREPARED)):
            pairs.append((signing(name, oracles.flip(sk, bit), way), "PRIVATE_KEY"))
        pairs.append((("sig_public_key", name, oracles.flip(sk, 511)), "PRIVATE_KEY"))
    Driver(target).check(pairs)


@pytest.mark.parametrize("target", cases([], targets.CORTEX_M4[1:]))
def test_small_verification_takes_at_most_2_kib_of_stack(target):
    """Verification has no array of variable length, so a fast set takes as much as its slow one."""
    requests = [
        ("slh_dsa_verify_stack", name, pk, MESSAGE, signature)
        for name in SLOW
        for pk, _, signature in [example(name)]
    ]
    for name, (status, used) in zip(SLOW, Driver(target).ask(requests), strict=True):
        # Without its context the signature fails, but only at the last comparison.
        assert status == "SIGNATURE" and 512 < int.from_bytes(used, "little") <= 2048, name
