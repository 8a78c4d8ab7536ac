"""Aigis-enc, CTRU, CNTR and Saber, against their authors' answers and against slow models."""

import hashlib
import itertools
import json
import random
from functools import cache

import gezi
import numpy as np
import pqmagic
import pytest
from support import oracles, research
from support.builds import Target
from support.driver import NUMBERS, Driver
from support.research import MODELS, Aigis, Ctru, Saber, pack, unpack

CTRU_SETS = {name: model for name, model in MODELS.items() if isinstance(model, Ctru)}


def published(vectors, name):
    folder = {Aigis: "aigis-enc", Ctru: "ctru-cntr", Saber: "saber"}[type(MODELS[name])]
    return json.loads((vectors / folder / f"{name.lower().replace('+', '-plus')}.json").read_text())


def calls(name, case):
    """Every request that should give one of a test case's answers, each with its reply."""
    seed, pk, sk, coins, ct, ss, bad_ct, bad_ss = case
    yield ("kem_keygen", name, seed), ("OK", pk, sk)
    yield ("kem_public_key", name, sk), ("OK", pk)
    for form in "", "_prepared":
        yield (f"kem_encaps{form}", name, pk, coins), ("OK", ct, ss)
        yield (f"kem_decaps{form}", name, sk, ct), ("OK", ss)
        yield (f"kem_decaps{form}", name, sk, bad_ct), ("OK", bad_ss)


def batches(name, cases):
    def batch(call, inputs, outputs):
        replies = (
            field for case in cases for field in (NUMBERS["OK"], *(case[i] for i in outputs))
        )
        return (call, name, *(case[i] for case in cases for i in inputs)), ("OK", *replies)

    yield batch("kem_keygen_batch", [0], [1, 2])
    yield batch("kem_encaps_batch", [1, 3], [4, 5])
    yield batch("kem_decaps_batch", [2, 4], [5])
    yield batch("kem_decaps_batch", [2, 6], [7])


def published_cases(vectors, name):
    fields = ["keygen_coins", "pk", "sk", "encaps_coins", "ct", "ss", "bad_ct", "bad_ss"]
    return [
        [bytes.fromhex(case[field]) for field in fields]
        for case in published(vectors, name)["cases"]
    ]


def test_published_answers(driver, vectors):
    pairs = []
    for name in MODELS:
        cases = published_cases(vectors, name)
        pairs += [*batches(name, cases), *calls(name, cases[-1])]
        if driver.target.preset != "bochs":
            pairs += [pair for case in cases[:-1] for pair in calls(name, case)]
    driver.check(pairs)


@pytest.mark.parametrize("name", MODELS)
def test_the_models_give_the_published_answers(vectors, name):
    model = MODELS[name]
    for seed, pk, sk, coins, ct, ss, bad_ct, bad_ss in published_cases(vectors, name)[-2:]:
        assert (*model.keygen(seed), *model.encaps(pk, coins)) == (pk, sk, ct, ss)
        assert (model.decaps(sk, ct), model.decaps(sk, bad_ct)) == (ss, bad_ss)


def check_accumulated(driver, vectors, rounds):
    answers = {name: published(vectors, name)["accumulated"][str(rounds)] for name in MODELS}
    driver.check(
        (("kem_accumulate", name, rounds), ("OK", bytes.fromhex(answers[name]))) for name in MODELS
    )


def test_accumulated_digests(driver_without_bochs, vectors):
    check_accumulated(driver_without_bochs, vectors, 100)


@pytest.mark.wide
@pytest.mark.deep
@pytest.mark.parametrize("backend", ["avx512", "avx2"])
def test_accumulated_digests_of_ten_thousand_rounds(backend, vectors):
    check_accumulated(Driver(Target("host", backend)), vectors, 10000)


@cache
def fresh(name, seed=None):
    model, source = MODELS[name], random.Random(name)
    seed, coins = seed or source.randbytes(model.seed_len), source.randbytes(32)
    pk, sk = model.keygen(seed)
    ct, ss = model.encaps(pk, coins)
    bad_ct = oracles.flip(ct, 8 * len(ct) - 1)
    return seed, pk, sk, coins, ct, ss, bad_ct, model.decaps(sk, bad_ct)


def test_fresh_cases(driver_without_bochs):
    pairs = []
    for name in MODELS:
        case = fresh(name)
        pairs += [*calls(name, case), *batches(name, [case] * 9)]
        pairs.append((("kem_decaps", name, case[0], case[4]), ("OK", case[5])))
    driver_without_bochs.check(pairs)


@cache
def extreme_cases():
    """Any bytes of the right length are a valid ciphertext and, except in CTRU, a public key."""
    pairs = []
    for name, model in MODELS.items():
        _, pk, sk, coins, ct, *_ = fresh(name)
        for byte in b"\0", b"\xff", b"\x80":
            pairs.append(
                (("kem_decaps", name, sk, byte * len(ct)), ("OK", model.decaps(sk, byte * len(ct))))
            )
            if name not in CTRU_SETS or byte != b"\xff":
                pairs.append(
                    (
                        ("kem_encaps", name, byte * len(pk), coins),
                        ("OK", *model.encaps(byte * len(pk), coins)),
                    )
                )
    return pairs


def test_extreme_inputs(driver_without_bochs):
    driver_without_bochs.check(extreme_cases())


def with_field(data, bits, index, value):
    fields = unpack(data, bits)
    fields[index] = value
    return pack(fields, bits)


def test_bad_keys_are_refused(driver_without_bochs):
    pairs = []
    for name, model in MODELS.items():
        _, pk, sk, coins, ct, *_ = fresh(name)
        secret, rest = sk[: model.secret_len], sk[model.secret_len :]
        if isinstance(model, Ctru):
            top = 4 * model.eta + 1
            wrong = [(0, 1), (0, top), (0, top + 1), (1, 0), (256, 2), (-1, top + 2)]
            bad = [with_field(secret, model.secret_bits, *change) + rest for change in wrong]
            for bad_pk in (with_field(pk, 12, index, 3457) for index in (0, -1)):
                bad.append(secret + bad_pk + sk[-32:])
                pairs += [
                    ((f"kem_encaps{form}", name, bad_pk, coins), "PUBLIC_KEY")
                    for form in ("", "_prepared")
                ]
        else:
            limits = (
                [7681]
                if isinstance(model, Aigis)
                else []
                if model.plus
                else [model.mu // 2 + 1, -model.mu // 2 - 1]
            )
            bad = [
                with_field(secret, 13, index, value) + rest for value in limits for index in (0, -1)
            ]
            bad += [oracles.flip(sk, 8 * place) for place in (model.secret_len, len(sk) - 33)]
        for key in bad:
            pairs += [
                ((f"kem_decaps{form}", name, key, ct), "PRIVATE_KEY") for form in ("", "_prepared")
            ]
            pairs.append((("kem_public_key", name, key), "PRIVATE_KEY"))
        pairs += [
            (("kem_decaps", name, sk, ct[1:]), "LENGTH"),
            (("kem_encaps", name, pk + b"\0", coins), "LENGTH"),
        ]
    driver_without_bochs.check(pairs)


def test_aigis_sampler_refills(driver):
    def stream(byte, mask):
        return bytes(x | mask for x in research.shake128(bytes([byte]), 1400))

    designers = [
        (168, 504, 0, 840, "9087e07dbcece109e38ac308b9e85315"),
        (168, 504, 17, 1008, "9a66c83dd11001c84bf4d30bc53e44ce"),
        (32, 480, 0, 832, "1814d542dd33fbc6288bf1747c2b6cb2"),
        (32, 480, 28, 896, "89bd421183f820c7802f227ba53f641a"),
    ]
    replies = driver.ask(
        [("aigis_uniform", first, block, stream(c, 0x77)) for block, first, c, _, _ in designers]
    )
    for (_, entry, read), (*_, expected_read, digest) in zip(replies, designers, strict=True):
        assert (hashlib.sha3_256(entry).hexdigest()[:32], int.from_bytes(read, "little")) == (
            digest,
            expected_read,
        )
    shapes = [
        (*reads, stream(c, mask))
        for reads in ((504, 168), (480, 32))
        for c in range(30)
        for mask in (0x11, 0x55)
    ]
    for (first, block, data), reply in zip(
        shapes, driver.ask([("aigis_uniform", *s) for s in shapes]), strict=True
    ):
        assert reply[1] == pack(research.aigis_uniform(data, first, block)[0], 13)
    seed, tag = bytes(range(32)), b"\1\2"
    driver.check(
        (
            ("aigis_xof_block", layer, seed, tag, offset),
            ("OK", xof(seed + tag, offset + block)[offset:]),
        )
        for layer, xof, first, block in (
            ("SHAKE", research.shake128, 504, 168),
            ("SM3", research.sm3_stream, 480, 32),
        )
        for offset in (0, first - block, first, first + block)
    )


def test_saber_products_are_exact_at_their_worst(driver):
    source, pairs = np.random.default_rng(1), []
    for rank, bound, top in (2, 5, 4096), (3, 4, 4096), (4, 3, 4096), (4, 8, 512):
        for period, sign in itertools.product([1, 2, 16, 256, 0], [1, -1]):
            signs = (-1) ** (np.arange(256) // period if period else source.integers(2, size=256))
            a = np.minimum(-top * signs, top - 1)
            # Every term of the last coefficient has the same sign.
            s = sign * bound * signs[::-1]
            operands = [x.astype("<i2").tobytes() for x in (a, s)] * rank
            expected = research.negacyclic_dot([a] * rank, [s] * rank)
            pairs.append((("saber_dot", *operands), ("OK", expected.astype("<i2").tobytes())))
    driver.check(pairs)


def test_ctru_decryption_at_its_worst_and_its_ties(driver):
    source, pairs = np.random.default_rng(2), []
    ties = {
        (256, 256, 256, 256, 256, 256, 256, 256): 0,
        (512, 512, 0, 0, 0, 0, 0, 0): 0,
        (0, 0, 0, 0, 0, 0, 512, 512): 14,
        (512, 0, 0, 0, 0, 0, 0, 512): 0,
        (256, 768, 512, 512, 0, 0, 512, 512): 12,
        (1000, 30, 480, 600, 530, 410, 90, 950): 4,
        (500, 1020, 40, 520, 470, 60, 1000, 540): 13,
    }
    for name, model in CTRU_SETS.items():
        n, q2, one = model.n, 2**model.q2_bits, model.pack_secret([0] * model.n)
        cases = [
            (model.pack_secret([sign * model.eta] * n), [c] * n)
            for sign in (1, -1)
            for c in (q2 // 2 - 1, q2 // 2, q2 - 1)
        ]
        # With f = 1 the decoder sees the ciphertext itself, and a coarse grid is full of ties.
        cases += [
            (one, source.integers(steps, size=n) * (q2 // steps)) for steps in (2, 4, 4, 8, 8, q2)
        ]
        for secret, c in cases:
            ct = pack(c, model.q2_bits)
            pairs.append((("ctru_decrypt", name, secret, ct), ("OK", model.decrypt(secret, ct))))
        if q2 == 1024:
            ct, m = (
                pack(np.resize(list(ties), n), 10),
                pack(np.resize(list(ties.values()), n // 8), 4),
            )
            pairs.append((("ctru_decrypt", name, one, ct), ("OK", m)))
    driver.check(pairs)


def test_ctru_inversion_and_restarts(driver):
    source, pairs = np.random.default_rng(3), []
    for n, degree in (512, 4), (768, 2), (1024, 8):
        r_cubed = np.resize([pow(2, 48, 3457)] + [0] * (degree - 1), n)
        for a in (
            source.integers(1, 3457, n),
            np.full(n, 3456),
            np.resize(np.eye(degree, dtype=int), n),
        ):
            pairs.append(
                (
                    ("ctru_invert", pack(a, 12)),
                    ("OK", pack(research.blockwise(r_cubed, a, True), 12)),
                )
            )
        for first in 0, 37 * degree, n - degree:
            a = source.integers(1, 3457, n)
            a[first : first + degree] = 0
            pairs.append((("ctru_invert", pack(a, 12)), "NOT_INVERTIBLE"))
    restarting = {
        "CTRU-768": "3c85c5cab188c78db9e6c30589f77b5a86b3629c363d42417d939b002044f0f5",
        "CNTR-768": "e7b71c6cf1d46be96825410a32cd317b29f95960802a5ca5073d35ba6f27d2da",
    }
    for name, d in restarting.items():
        _, pk, sk, *_ = fresh(name, research.sha3(bytes.fromhex(d)) + bytes(32))
        pairs.append((("kem_keygen", name, bytes.fromhex(d) + bytes(32)), ("OK", pk, sk)))
    driver.check(pairs)


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_aigis_crosses_with_pqmagic(level):
    name, theirs = f"Aigis-enc-{level}", pqmagic.Kem(f"AIGIS_ENC_{level}")
    for _ in range(50):
        pk, sk = theirs.keypair()
        secret, ciphertext = gezi.PublicKey(name, pk).encapsulate()
        assert (
            theirs.decaps(ciphertext, sk)
            == secret
            == gezi.PrivateKey(name, sk).decapsulate(ciphertext)
        )
        ours = gezi.generate(name)
        ciphertext, secret = theirs.encaps(ours.public_key().public_bytes_raw())
        assert ours.decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", MODELS)
def test_key_files_and_front_ends(cli, name):
    seed, pk, sk, _, ct, ss, *_ = fresh(name)
    family = {Aigis: 1, Ctru: 2, Saber: 3}[type(MODELS[name])]
    number = [other for other in MODELS if type(MODELS[other]) is type(MODELS[name])].index(
        name
    ) + 1
    oid = bytes.fromhex("06166983f5f983bc8dfaaab2b78abcafe4a281b5b40d") + bytes([family, number])
    for raw in seed, sk:
        key = gezi.PrivateKey(name.upper(), raw)
        assert oid in key.private_bytes("der") and key.private_bytes("der").endswith(raw)
        assert (
            cli("decaps", cli.write("key", key.private_bytes()), cli.write("ct", ct))
            == ss.hex().encode() + b"\n"
        )
    public = gezi.load_public_key(cli("pubkey", "key", "-o", "-"))
    assert public.public_bytes_raw() == pk and oid in public.public_bytes("der")
    secret, ciphertext = public.encapsulate()
    assert MODELS[name].decaps(sk, ciphertext) == secret


def test_the_papers_name_for_aigis(cli):
    for suffix in "", "-SM3":
        cli("keygen", f"aigis-enc-768{suffix}", "-o", f"key{suffix}")
        keys = (
            gezi.load_private_key(cli.read(f"key{suffix}")),
            gezi.generate(f"Aigis-enc-768{suffix}"),
        )
        assert [key.algorithm for key in keys] == [f"Aigis-enc-2{suffix}"] * 2
