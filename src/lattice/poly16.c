#include "lattice/poly16.h"

#include "lattice/bits.h"

void gezi_poly16_portable_add(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    for (size_t i = 0; i < GEZI_N; i++) {
        out->c[i] = (int16_t)(a->c[i] + b->c[i]);
    }
}

void gezi_poly16_portable_sub(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    for (size_t i = 0; i < GEZI_N; i++) {
        out->c[i] = (int16_t)(a->c[i] - b->c[i]);
    }
}

/* The number of ones in a value below 8. */
GEZI_INLINE int weight(uint32_t value)
{
    return (int)(value - (value >> 1) - (value >> 2));
}

void gezi_poly16_portable_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    gezi_bit_reader reader = {.next = bytes};

    _Static_assert(GEZI_MAX_ETA <= 3, "weight takes three bits");
    for (size_t i = 0; i < GEZI_N; i++) {
        const uint32_t field = gezi_read_bits(&reader, 2 * eta);

        out->c[i] = (int16_t)(weight(field & ((1U << eta) - 1)) - weight(field >> eta));
    }
}
