"""The hybrids, against the draft's answers and independent implementations of their two parts."""

import itertools
import json
import random
from functools import cache

import pytest
from support import der, oracles
from support.driver import NUMBERS


def both_ways(call, name, *inputs, reply):
    return [((call + way, name, *inputs), reply) for way in ("", "_prepared")]


def every_call(name, seed, coins, pk, sk, ciphertext, secret):
    return [
        (("kem_keygen", name, seed), ("OK", pk, sk)),
        (("kem_public_key", name, sk), ("OK", pk)),
        *both_ways("kem_encaps", name, pk, coins, reply=("OK", ciphertext, secret)),
        *both_ways("kem_decaps", name, sk, ciphertext, reply=("OK", secret)),
        *both_ways("kem_decaps", name, seed, ciphertext, reply=("OK", secret)),
    ]


def test_the_x_wing_draft(driver, vectors):
    pairs = []
    for case in json.loads((vectors / "xwing/test-vectors.json").read_text()):
        pairs += every_call(
            "X-Wing",
            *(bytes.fromhex(case[key]) for key in ("seed", "eseed", "pk", "sk", "ct", "ss")),
        )
    seed, pk, _ = oracles.keygen("X-Wing")
    for suffix, kind, raw in [("priv", der.PRIVATE, seed), ("pub", der.PUBLIC, pk)]:
        file = (vectors / f"xwing/xwing.{suffix}").read_bytes()
        pairs.append((("key_decode", file, kind), ("OK", b"X-Wing", bytes([kind]), raw)))
        pairs.append((("key_encode", "X-Wing", kind, raw, der.PEM), ("OK", file.strip() + b"\n")))
    driver.check(pairs)


@cache
def fresh(name, number):
    source = random.Random(number)
    seed, coins = source.randbytes(oracles.SEED_LENGTHS.get(name, 32)), source.randbytes(64)
    pk, sk = oracles.kem_keygen(name, seed)
    return seed, coins, pk, sk, *oracles.encaps(name, pk, coins)


@pytest.mark.parametrize("name", oracles.HYBRIDS)
def test_fresh_cases_and_bad_halves(driver, name):
    _, coins, pk, sk, ciphertext, _ = fresh(name, 0)
    pairs = every_call(name, *fresh(name, 0))
    pairs += both_ways("kem_encaps", name, b"\xff" * len(pk), coins, reply="PUBLIC_KEY")
    for altered in (oracles.flip(ciphertext, 8 * 100), oracles.flip(ciphertext, 8 * 1100)):
        pairs += both_ways(
            "kem_decaps", name, sk, altered, reply=("OK", oracles.decaps(name, sk, altered))
        )
    if name == oracles.SM2_HYBRID:
        pairs += both_ways("kem_encaps", name, oracles.flip(pk, 9), coins, reply="PUBLIC_KEY")
        pairs += both_ways("kem_decaps", name, sk, oracles.flip(ciphertext, 9), reply="PUBLIC_KEY")
        driver.check(pairs)
        return
    # A point of small order is an error in TLS only.
    small_pk, small_ct = pk[:-32] + bytes(32), ciphertext[:-32] + bytes(32)
    tolerated = (
        ("OK", *oracles.encaps(name, small_pk, coins)),
        ("OK", oracles.decaps(name, sk, small_ct)),
    )
    sent, opened = tolerated if name == "X-Wing" else ("PUBLIC_KEY", "PUBLIC_KEY")
    pairs += both_ways("kem_encaps", name, small_pk, coins, reply=sent)
    pairs += both_ways("kem_decaps", name, sk, small_ct, reply=opened)
    driver.check(pairs)


@pytest.mark.parametrize("name", oracles.HYBRIDS)
def test_batches(driver, name):
    cases = [fresh(name, n) for n in range(9)]

    def batch(call, inputs, outputs):
        replies = [(NUMBERS["OK"], *(case[i] for i in outputs)) for case in cases]
        return (call, name, *(case[i] for case in cases for i in inputs)), (
            "OK",
            *itertools.chain(*replies),
        )

    driver.check(
        [
            batch("kem_keygen_batch", [0], [2, 3]),
            batch("kem_encaps_batch", [2, 1], [4, 5]),
            batch("kem_decaps_batch", [3, 4], [5]),
        ]
    )
