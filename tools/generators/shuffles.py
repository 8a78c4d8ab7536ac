"""Shuffle tables of the vector back ends, which depend on no modulus."""

from .layout import arrangements
from .text import c_array, c_header


def compaction() -> str:
    rows = []
    for mask in range(256):
        kept = [2 * lane + byte for lane in range(8) if mask >> lane & 1 for byte in range(2)]
        rows.append(kept + [0] * (16 - len(kept)))
    comment = "For each mask of eight words, the bytes that move the chosen ones to the front."
    return c_header(__name__, [c_array(comment, "_Alignas(64) uint8_t compaction[256][16]", rows)])


def avx512() -> str:
    first, second = arrangements(units=16)[-1]
    held = first + second
    widths, places = range(14), range(64)
    fields = {
        "field_bytes": (
            "By field width: for each 64-bit word, the bytes from where its four fields begin.",
            [[n // 8 * bits // 2 + n % 8 for n in places] for bits in widths],
        ),
        "field_shifts": (
            "The bit of that word at which each byte of each field begins.",
            [
                [n // 8 * bits % 2 * 4 + n % 8 // 2 * bits + n % 2 * 8 for n in places]
                for bits in widths
            ],
        ),
        "packed_bytes": (
            "By field width: the first `bits` bytes of each 128 bits.",
            [[n for n in places if n % 16 < bits] or [0] for bits in widths],
        ),
    }
    return c_header(
        __name__,
        [
            c_array(
                "The 32-bit units of two registers, in the order of the NTT's last layer.",
                "_Alignas(64) int32_t last_layer_order[32]",
                held,
            ),
            c_array(
                "The inverse permutation.",
                "_Alignas(64) int32_t natural_order[32]",
                [held.index(unit) for unit in range(32)],
            ),
            c_array(
                "The low halves of 32-bit lanes.",
                "_Alignas(64) int16_t even_words[32]",
                range(0, 64, 2),
            ),
            c_array(
                "Three bytes to each 32-bit lane.",
                "_Alignas(64) uint8_t triple_bytes[64]",
                [n - n // 4 for n in places],
            ),
            *(
                c_array(comment, f"_Alignas(64) uint8_t {name}[][64]", rows)
                for name, (comment, rows) in fields.items()
            ),
        ],
    )
