"""The calls that are measured on an emulated processor, and their report against limits."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

Call = tuple[str, str, tuple[int, ...]]  # an operation's name, its function and the arguments
Calls = Callable[["Memory", int, int], Iterator[Call]]  # from a descriptor and a seed


class Memory(Protocol):
    def place(self, data: bytes | int) -> int: ...
    def read(self, address: int, length: int) -> bytes: ...
    def words(self, address: int, count: int) -> list[int]: ...


def room(memory: Memory, data: bytes | int) -> tuple[int, int]:
    return memory.place(data), len(bytes(data))


def coins(memory: Memory, label: str, length: int) -> tuple[int, int]:
    return room(memory, hashlib.shake_128(label.encode()).digest(length))


def kem_calls(memory: Memory, kem: int, seed: int) -> Iterator[Call]:
    *lengths, seed_len, coins_len = memory.words(kem, 8)[2:]
    pk, sk, ct, ss = (room(memory, length) for length in lengths)
    ct_again, *secrets = (room(memory, length) for length in [ct[1], *[ss[1]] * 3])
    m, prepared = coins(memory, f"m {seed}", coins_len), room(memory, 1 << 16)
    yield "keygen", "gezi_kem_keygen_derand", (kem, *pk, *sk, *coins(memory, f"{seed}", seed_len))
    yield "encaps", "gezi_kem_encaps_derand", (kem, *ct, *ss, *pk, *m)
    yield "decaps", "gezi_kem_decaps", (kem, *secrets[0], *ct, *sk)
    yield "", "gezi_kem_prepare_public", (kem, *prepared, *pk)
    yield (
        "prepared encaps",
        "gezi_kem_encaps_prepared_derand",
        (*ct_again, *secrets[1], prepared[0], *m),
    )
    yield "", "gezi_kem_prepare_private", (kem, *prepared, *sk)
    yield "prepared decaps", "gezi_kem_decaps_prepared", (*secrets[2], *ct_again, prepared[0])
    assert {memory.read(*secret) for secret in secrets} == {memory.read(*ss)} != {bytes(ss[1])}


def signature_calls(memory: Memory, sig: int, seed: int) -> Iterator[Call]:
    *lengths, seed_len, coins_len = memory.words(sig, 7)[2:]
    pk, sk, signature = (room(memory, length) for length in lengths)
    signed = *signature, *coins(memory, f"message {seed}", 32), 0, 0
    yield "keygen", "gezi_sig_keygen_derand", (sig, *pk, *sk, *coins(memory, f"{seed}", seed_len))
    yield "sign", "gezi_sig_sign_derand", (sig, *signed, *sk, *coins(memory, "rnd", coins_len))
    yield "verify", "gezi_sig_verify", (sig, *signed, *pk)


def x25519_calls(memory: Memory, _: int, seed: int) -> Iterator[Call]:
    secrets = [coins(memory, f"{side} {seed}", 32)[0] for side in "ab"]
    keys, shared = ([memory.place(32) for _ in secrets] for _ in range(2))
    for pk, sk in zip(keys, secrets, strict=True):
        yield "keygen", "gezi_x25519_public", (pk, sk)
    for out, sk, peer in zip(shared, secrets, keys[::-1], strict=True):
        yield "derive", "gezi_x25519", (out, sk, peer)
    assert memory.read(shared[0], 32) == memory.read(shared[1], 32)


@dataclass
class Row:
    case: str
    unit: str
    value: int
    limit: int | None


def report(rows: Iterator[Row], path: Path) -> None:
    """Prints a line for each case, and writes every row as JSON."""
    kept: list[Row] = []
    for row in rows:
        if not kept or kept[-1].case != row.case:
            print(f"\n{row.case:44}", end="")
        verdict = f"{'<=' if row.value <= row.limit else 'OVER'} {row.limit:,}" if row.limit else ""
        print(f"{row.value:11,} {row.unit + ' ' + verdict:30}", end="", flush=True)
        kept.append(row)
    print()
    path.write_text(json.dumps([asdict(row) for row in kept], indent=1) + "\n")
