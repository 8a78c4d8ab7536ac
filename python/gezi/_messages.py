"""What is signed: bytes, or a binary file read to its end in constant memory."""

from collections.abc import Iterator
from typing import Protocol, TypeGuard

from . import _native
from ._algorithms import HASHES, find
from ._buffers import Buffer, require_length
from ._errors import UnsupportedAlgorithm

CHUNK = 1 << 18


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes: ...


Message = Buffer | BinaryFile


def is_buffer(message: Message) -> TypeGuard[Buffer]:
    """An mmap has both interfaces. It counts as bytes, whatever its position."""
    try:
        memoryview(message).release()  # type: ignore[arg-type]
    except TypeError:
        return False
    return True


def chunks(message: Message) -> Iterator[Buffer]:
    if is_buffer(message):
        yield message
        return
    if not hasattr(message, "read"):
        raise TypeError(f"a message is bytes or a binary file, not {type(message).__name__}")
    while (chunk := message.read(CHUNK)) != b"":
        if not is_buffer(chunk):
            raise TypeError("the file must be open in binary, blocking mode")
        yield chunk


def checked_context(info: _native.SigInfo, context: Buffer | None) -> bytes:
    """A copy that no thread can change, since Ed25519 reads it twice."""
    if context is None:
        return b""
    if (length := memoryview(context).nbytes) > info.max_ctx_len:
        raise ValueError(f"a context has at most {info.max_ctx_len} bytes, not {length}")
    return _native.as_bytes(context)


def is_empty_id(info: _native.SigInfo, context: Buffer | None) -> bool:
    """To SM2, None means the customary ID, and C's signing calls take no other empty one."""
    return info.name == "SM2" and context is not None and not memoryview(context).nbytes


def whole(prehash: str | None, message: Message) -> bytes:
    """What Ed25519 signs. It reads that twice, so it gets a copy that no thread can change."""
    if prehash is None:
        return b"".join(map(_native.as_bytes, chunks(message)))
    if find(HASHES, prehash).name != "SHA-512":
        raise UnsupportedAlgorithm("the only pre-hash of Ed25519 is SHA-512")
    return _hashed(HASHES["SHA-512"].stream(), message, 64)


def _hashed(stream: _native.Stream, message: Message, length: int) -> bytes:
    for chunk in chunks(message):
        stream.update(chunk)
    return stream.finish(length)


class MuOfWeakHash(bytes):
    """A mu that can check a signature which exists, but must not make a new one."""

    refusal: str


def weakness(info: _native.SigInfo, prehash: str) -> str:
    """Why the scheme must not sign with that pre-hash, or nothing."""
    hash_info = find(HASHES, prehash)
    sufficient = [each.name for each in HASHES.values() if info.prehash_suffices(each)]
    if not sufficient or hash_info.name in sufficient:
        return ""
    return (
        f"{hash_info.name} is too weak a pre-hash for {info.name}, or none of its standard; "
        f"use one of {', '.join(sufficient)}"
    )


def mu_of_digest(
    info: _native.SigInfo, pk: bytes, context: Buffer, prehash: str, digest: Buffer
) -> bytes:
    hash_info = find(HASHES, prehash)
    require_length(digest, f"a digest of {hash_info.name}", hash_info.full_len)
    mu = info.mu_prehashed(pk, context, hash_info, digest)
    if not info.prehash_suffices(hash_info):
        mu = MuOfWeakHash(mu)
        mu.refusal = weakness(info, prehash)
    return mu


def mu_of(
    info: _native.SigInfo, pk: bytes, context: Buffer | None, prehash: str | None, message: Message
) -> bytes:
    if prehash is None and is_empty_id(info, context):
        return _hashed(_native.sm2_empty_id_stream(pk), message, info.mu_len)
    context = checked_context(info, context)
    if prehash is None:
        return _hashed(info.mu_stream(pk, context), message, info.mu_len)
    hash_info = find(HASHES, prehash)
    digest = _hashed(hash_info.stream(), message, hash_info.full_len)
    return mu_of_digest(info, pk, context, prehash, digest)
