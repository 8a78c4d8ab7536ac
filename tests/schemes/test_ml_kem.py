"""ML-KEM on every back end and profile, against NIST's answers and kyber-py's."""

import hashlib
import itertools
import random
from functools import cache

import pytest
from support import oracles
from support.acvp import acvp_cases
from support.driver import NUMBERS


def encapsulations(name, pk, coins, reply):
    return [((call, name, pk, coins), reply) for call in ("kem_encaps", "kem_encaps_prepared")]


def decapsulations(name, sk, ciphertext, reply):
    return [((call, name, sk, ciphertext), reply) for call in ("kem_decaps", "kem_decaps_prepared")]


def test_acvp_key_generation(driver, vectors):
    pairs = [
        (("kem_keygen", name, case["d"] + case["z"]), ("OK", case["ek"], case["dk"]))
        for name, case in acvp_cases(vectors, "ML-KEM-keyGen-FIPS203.json")
    ]
    assert len(pairs) == 75
    driver.check(pairs)


def test_acvp_encapsulation_and_key_checks(driver, vectors):
    pairs, key_checks = [], []
    for name, case in acvp_cases(vectors, "ML-KEM-encapDecap-FIPS203.json"):
        function = case["function"]
        if function == "encapsulation":
            pairs += encapsulations(name, case["ek"], case["m"], ("OK", case["c"], case["k"]))
        elif function == "decapsulation":
            pairs += decapsulations(name, case["dk"], case["c"], ("OK", case["k"]))
        elif function == "encapsulationKeyCheck":
            key_checks += encapsulations(name, case["ek"], bytes(32), case["testPassed"])
        else:
            ciphertext = bytes(len(fresh(name, 0)[4]))
            key_checks += decapsulations(name, case["dk"], ciphertext, case["testPassed"])
    assert len(pairs + key_checks) == 2 * 165
    driver.check(pairs)
    replies = driver.ask([request for request, _ in key_checks])
    assert [reply[0] == "OK" for reply in replies] == [valid for _, valid in key_checks]


@cache
def answers(name, seed, coins):
    pk, sk = oracles.kem_keygen(name, seed)
    return seed, coins, pk, sk, *oracles.encaps(name, pk, coins)


def fresh(name, number):
    source = random.Random(f"{name} {number}")
    return answers(name, source.randbytes(64), source.randbytes(32))


@cache
def every_call(name, case):
    seed, coins, pk, sk, ciphertext, secret = case
    pairs = [(("kem_keygen", name, seed), ("OK", pk, sk))]
    pairs += encapsulations(name, pk, coins, ("OK", ciphertext, secret))
    for key in (sk, seed):
        pairs += decapsulations(name, key, ciphertext, ("OK", secret))
        pairs.append((("kem_public_key", name, key), ("OK", pk)))
    for bit in (0, 8 * len(ciphertext) - 1, random.Random(seed).randrange(8 * len(ciphertext))):
        altered = oracles.flip(ciphertext, bit)
        pairs += decapsulations(name, sk, altered, ("OK", oracles.decaps(name, sk, altered)))
    return pairs


def test_against_kyber_py(driver):
    driver.check(
        pair
        for name in oracles.KEMS
        for case in [answers(name, b"\xff" * 64, bytes(32)), *(fresh(name, n) for n in range(8))]
        for pair in every_call(name, case)
    )


@cache
def seed_needing_a_fourth_block(name, row):
    k = oracles.KEMS[name].k
    for number in itertools.count():
        seed = number.to_bytes(64, "little")
        rho = hashlib.sha3_512(seed[:32] + bytes([k])).digest()[:32]
        stream = int.from_bytes(hashlib.shake_128(rho + bytes([0, row % k])).digest(504), "little")
        if sum(stream >> shift & 4095 < 3329 for shift in range(0, 8 * 504, 12)) < 256:
            return seed


def test_matrices_that_need_extra_blocks(driver):
    driver.check(
        pair
        for name in oracles.KEMS
        for row in (0, -1)
        for pair in every_call(
            name, answers(name, seed_needing_a_fourth_block(name, row), bytes(32))
        )
    )


def with_coefficient(packed, index, value):
    number = int.from_bytes(packed, "little") & ~(4095 << 12 * index) | value << 12 * index
    return number.to_bytes(len(packed), "little")


def test_key_checks_and_extreme_inputs(driver):
    pairs = []
    for name, oracle in oracles.KEMS.items():
        _, coins, pk, sk, ciphertext, _ = fresh(name, 0)
        for index in (0, 255, 256 * oracle.k - 1):
            pairs += encapsulations(name, with_coefficient(pk, index, 3329), coins, "PUBLIC_KEY")
            valid = with_coefficient(pk, index, 3328)
            pairs += encapsulations(name, valid, coins, ("OK", *oracles.encaps(name, valid, coins)))
        for byte in (384 * oracle.k, len(sk) - 65, len(sk) - 33):
            damaged = oracles.flip(sk, 8 * byte)
            pairs += decapsulations(name, damaged, ciphertext, "PRIVATE_KEY")
            pairs.append((("kem_public_key", name, damaged), "PRIVATE_KEY"))
        # The standard does not check s, and reads it modulo q.
        largest_s = b"\xff" * 384 * oracle.k + sk[384 * oracle.k :]
        for key, byte in itertools.product((sk, largest_s), (b"\0", b"\xff")):
            extreme = byte * len(ciphertext)
            pairs += decapsulations(name, key, extreme, ("OK", oracles.decaps(name, key, extreme)))
    driver.check(pairs)


@pytest.mark.parametrize("name", oracles.KEMS)
def test_batches_where_a_bad_item_fails_alone(driver, name):
    def batch(call, items, bad, bad_inputs, status):
        fields = [[NUMBERS["OK"], *outputs] for _, outputs in items]
        inputs = [given for given, _ in items]
        if bad is not None:
            inputs[bad] = bad_inputs
            fields[bad] = [NUMBERS[status], *(bytes(len(output)) for output in items[bad][1])]
        reply = ("OK" if bad is None else status, *itertools.chain(*fields))
        return (call, name, *itertools.chain(*inputs)), reply

    seed, coins, pk, sk, ciphertext, _ = fresh(name, 0)
    pairs = []
    for count, bad in [(1, None), (1, 0), (3, 2), (8, None), (8, 0), (8, 3), (11, 9)]:
        items = [fresh(name, n) for n in range(count)]
        keygens = [((c[0],), c[2:4]) for c in items]
        capsules = [((c[2], c[1]), c[4:]) for c in items]
        # Seeds mix with expanded keys.
        openings = [((c[0 if n == 1 else 3], c[4]), c[5:]) for n, c in enumerate(items)]
        pairs += [
            batch("kem_keygen_batch", keygens, bad, (seed[1:],), "LENGTH"),
            batch("kem_encaps_batch", capsules, bad, (b"\xff" * len(pk), coins), "PUBLIC_KEY"),
            batch(
                "kem_decaps_batch",
                openings,
                bad,
                (oracles.flip(sk, 8 * len(sk) - 300), ciphertext),
                "PRIVATE_KEY",
            ),
        ]
    driver.check(pairs)
