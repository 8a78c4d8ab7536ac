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


def checked_context(info: _native.SigInfo, context: Buffer | None) -> Buffer:
    if context is None:
        return b""
    if (length := memoryview(context).nbytes) > info.max_ctx_len:
        raise ValueError(f"a context has at most {info.max_ctx_len} bytes, not {length}")
    return context


def is_empty_id(info: _native.SigInfo, context: Buffer | None) -> bool:
    """To SM2, None means the customary ID, and C's signing calls take no other empty one."""
    return info.name == "SM2" and context is not None and not memoryview(context).nbytes


def whole(prehash: str | None, message: Message) -> bytes:
    """What Ed25519 signs. It reads that twice, so it gets a copy that no thread can change."""
    if prehash is None:
        return message if type(message) is bytes else b"".join(bytes(c) for c in chunks(message))
    if find(HASHES, prehash).name != "SHA-512":
        raise UnsupportedAlgorithm("the only pre-hash of Ed25519 is SHA-512")
    return _hashed(_native.Stream(HASHES["SHA-512"]), message, 64)


def _hashed(stream: _native.Stream, message: Message, length: int) -> bytes:
    for chunk in chunks(message):
        stream.update(chunk)
    return stream.finish(length)


def mu_of_digest(
    info: _native.SigInfo, pk: bytes, context: Buffer, prehash: str, digest: Buffer
) -> bytes:
    hash_info = find(HASHES, prehash)
    require_length(digest, f"a digest of {hash_info.name}", hash_info.full_len)
    return info.mu_prehashed(pk, context, hash_info, digest)


def mu_of(
    info: _native.SigInfo, pk: bytes, context: Buffer | None, prehash: str | None, message: Message
) -> bytes:
    if prehash is None and is_empty_id(info, context):
        return _hashed(_native.sm2_empty_id_stream(pk), message, info.mu_len)
    context = checked_context(info, context)
    if prehash is None:
        return _hashed(info.mu_stream(pk, context), message, info.mu_len)
    hash_info = find(HASHES, prehash)
    digest = _hashed(_native.Stream(hash_info), message, hash_info.full_len)
    return mu_of_digest(info, pk, context, prehash, digest)
