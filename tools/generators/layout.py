"""Where the vector NTT keeps each 32-bit unit of a polynomial, and so which twiddles it needs."""

from collections.abc import Callable

Pair = tuple[list[int], list[int]]  # two registers, as the numbers of the units they hold


def centred(value: int, modulus: int) -> int:
    return (value + modulus // 2) % modulus - modulus // 2


def swap(size: int) -> Callable[[Pair], Pair]:
    """Exchanges the odd blocks of the first register with the even blocks of the second."""

    def apply(pair: Pair) -> Pair:
        units = range(len(pair[0]))
        return (
            [pair[n // size % 2][n & ~size] for n in units],
            [pair[n // size % 2][n | size] for n in units],
        )

    return apply


def interleave(pair: Pair) -> Pair:
    """vpunpckldq and vpunpckhdq, or zip1 and zip2."""
    units = range(len(pair[0]))
    return (
        [pair[n % 2][n & ~3 | n % 4 // 2] for n in units],
        [pair[n % 2][n & ~3 | n % 4 // 2 + 2] for n in units],
    )


def arrangements(units: int) -> list[Pair]:
    """What two neighbouring registers of that many units hold after each vec_split."""
    steps = [swap(size) for size in (8, 4) if size < units] + [interleave] * 2
    pair = (list(range(units)), list(range(units, 2 * units)))
    result = []
    for step in steps:
        pair = step(pair)
        result.append(pair)
    return result


def inner_twiddles(total: int, units: int) -> list[list[int]]:
    """For each pair of registers in each layer within them, the number of every unit's twiddle."""
    rows = []
    for stage, (first, second) in enumerate(arrangements(units)):
        span = units >> (stage + 1)
        assert second == [unit + span for unit in first]
        for base in range(0, total, 2 * units):
            rows.append([(total + base + unit) // (2 * span) for unit in first])
    return rows


def mirrored(k: int) -> int:
    """The twiddle whose negative is the inverse of twiddle k."""
    return k ^ ((1 << (k.bit_length() - 1)) - 1)
