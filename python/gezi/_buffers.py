from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing_extensions import Buffer as Buffer
else:
    Buffer = bytes | bytearray | memoryview  # collections.abc has it only from Python 3.12


def require_length(
    data: Buffer, what: str, *lengths: int, error: type[Exception] = ValueError
) -> None:
    actual = memoryview(data).nbytes
    if actual not in lengths:
        raise error(f"{what} has {' or '.join(map(str, lengths))} bytes, not {actual}") from None
