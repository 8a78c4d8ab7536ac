"""Many operations on raw keys in one call, without the GIL. For keys that are used once.

A bad item fails alone. Its place in the result holds the exception, or for verify False.
"""

from collections.abc import Iterable

from ._algorithms import KEMS, SIGNATURES, find
from ._buffers import Buffer
from ._errors import InvalidKey
from ._messages import checked_context

__all__ = ["decapsulate", "encapsulate", "generate", "verify"]


def generate(algorithm: str, count: int) -> list[tuple[bytes, bytes]]:
    """New pairs of a raw public key and a raw private key, for a KEM."""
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
    results = find(KEMS, algorithm).encaps_batch(list(public_keys))
    return [
        InvalidKey("the public key has the wrong length") if type(r) is ValueError else r
        for r in results
    ]


def decapsulate(algorithm: str, items: Iterable[tuple[Buffer, Buffer]]) -> list[bytes | Exception]:
    """The secret for each pair of a private key and a ciphertext."""
    return find(KEMS, algorithm).decaps_batch([(key, ciphertext) for key, ciphertext in items])


def verify(
    algorithm: str, items: Iterable[tuple[Buffer, Buffer, Buffer]], context: Buffer = b""
) -> list[bool]:
    """The verdict on each triple of a public key, a signature and a message."""
    info = find(SIGNATURES, algorithm)
    context = checked_context(info, context)
    return info.verify_batch([(key, signature, data, context) for key, signature, data in items])
