"""Races the Python package against cryptography, with key objects on both sides."""

import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial

import gezi
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

KEYS, PASSES = 32, 101
TARGET = {"avx512": 5, "avx2": 3}.get(gezi.backend())

Calls = Sequence[Callable[[], object]]


def pass_ns(calls: Calls) -> float:
    start = time.perf_counter_ns()
    for call in calls:
        call()
    return (time.perf_counter_ns() - start) / len(calls)


def race(case: str, ours: Calls, theirs: Calls) -> None:
    passes = [(pass_ns(ours), pass_ns(theirs)) for _ in range(PASSES)]
    gezi_ns, peer_ns = sorted(passes, key=lambda times: times[1] / times[0])[PASSES // 2]
    times = {"gezi_ns": round(gezi_ns, 1), "peer_ns": round(peer_ns, 1)}
    print(json.dumps({"case": case, "peer": "cryptography", **times, "target": TARGET}))


def main() -> None:
    seeds = [random.Random(n).randbytes(64) for n in range(KEYS)]
    ours = [gezi.PrivateKey("ML-KEM-768", seed) for seed in seeds]
    theirs = [MLKEM768PrivateKey.from_seed_bytes(seed) for seed in seeds]
    ciphertexts = []
    for our, their in zip(ours, theirs, strict=True):
        for secret, ciphertext in our.public_key().encapsulate(), their.public_key().encapsulate():
            assert our.decapsulate(ciphertext) == their.decapsulate(ciphertext) == secret
        ciphertexts.append(ciphertext)
    race(
        "ML-KEM-768 Python encaps",
        [key.public_key().encapsulate for key in ours],
        [key.public_key().encapsulate for key in theirs],
    )
    race(
        "ML-KEM-768 Python decaps",
        [partial(key.decapsulate, ct) for key, ct in zip(ours, ciphertexts, strict=True)],
        [partial(key.decapsulate, ct) for key, ct in zip(theirs, ciphertexts, strict=True)],
    )


if __name__ == "__main__":
    main()
