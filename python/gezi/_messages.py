"""What is signed: bytes, or a binary file read to its end in constant memory."""

from collections.abc import Iterator
from typing import Protocol, TypeGuard

from . import _native
from ._algorithms import HASHES, find
from ._buffers import Buffer, require_length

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


def mu_of_digest(
    info: _native.SigInfo, pk: bytes, context: Buffer, prehash: str, digest: Buffer
) -> bytes:
    hash_info = find(HASHES, prehash)
    require_length(digest, f"a digest of {hash_info.name}", hash_info.full_len)
    return info.mu_prehashed(pk, context, hash_info, digest)


def mu_of(
    info: _native.SigInfo, pk: bytes, context: Buffer, prehash: str | None, message: Message
) -> bytes:
    stream = (
        info.mu_stream(pk, context) if prehash is None else _native.Stream(find(HASHES, prehash))
    )
    for chunk in chunks(message):
        stream.update(chunk)
    if prehash is None:
        return stream.finish(info.mu_len)
    return mu_of_digest(info, pk, context, prehash, stream.finish(find(HASHES, prehash).full_len))
