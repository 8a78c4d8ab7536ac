"""The constants of Keccak-f1600, derived as in FIPS 202, section 3.2."""

from .text import c_array, c_header

Position = tuple[int, int]  # (x, y)


def _rho_offsets() -> dict[Position, int]:
    offsets = {(0, 0): 0}
    x, y = 1, 0
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def _round_constants() -> list[int]:
    constants = [0] * 24
    register = 1
    for step in range(24 * 7):
        constants[step // 7] |= (register & 1) << (2 ** (step % 7) - 1)
        register = (register << 1) ^ (0x171 if register & 0x80 else 0)
    return constants


RHO = _rho_offsets()
ROUND_CONSTANTS = _round_constants()


def row_sources(y: int) -> list[Position]:
    """The words that pi moves into row y, by their new x."""
    return [((x + 3 * y) % 5, x) for x in range(5)]


def index(position: Position) -> int:
    return position[0] + 5 * position[1]


def portable_tables() -> str:
    sources = [source for y in range(5) for source in row_sources(y)]
    return c_header(
        __name__,
        [
            c_array(
                "What iota adds in each round.",
                "uint64_t keccak_round_constants[24]",
                [f"{constant:#018x}" for constant in ROUND_CONSTANTS],
            ),
            c_array(
                "The word that pi moves to each place.",
                "uint8_t keccak_pi_source[25]",
                [index(source) for source in sources],
            ),
            c_array(
                "How far rho rotates that word.",
                "uint8_t keccak_rho_offset[25]",
                [RHO[source] for source in sources],
            ),
        ],
    )
