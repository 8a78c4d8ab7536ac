"""Many operations on raw keys in one call, without the GIL. For keys that are used once.

A bad item fails alone: its place in the result holds the exception, which is not raised.
"""

from collections.abc import Iterable

from ._algorithms import KEMS, find
from ._buffers import Buffer

__all__ = ["decapsulate", "encapsulate", "generate"]


def generate(algorithm: str, count: int) -> list[tuple[bytes, bytes]]:
    """New pairs of a raw public key and a raw private key."""
    if count < 0:
        raise ValueError("the count must be 0 or more")
    pairs = []
    for result in find(KEMS, algorithm).keygen_batch(count):
        if isinstance(result, Exception):
            raise result
        pairs.append(result)
    return pairs


def encapsulate(
    algorithm: str, public_keys: Iterable[Buffer]
) -> list[tuple[bytes, bytes] | Exception]:
    """A secret and its ciphertext for each key."""
    return find(KEMS, algorithm).encaps_batch(list(public_keys))


def decapsulate(algorithm: str, items: Iterable[tuple[Buffer, Buffer]]) -> list[bytes | Exception]:
    """The secret for each pair of a private key and a ciphertext."""
    return find(KEMS, algorithm).decaps_batch([(key, ciphertext) for key, ciphertext in items])
