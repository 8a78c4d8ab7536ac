/* The kernels of kernels/poly16.h in portable C. */
#include "kernels/poly16.h"

#include "base/bits.h"
#include "base/ct.h"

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

/* The number of ones in a byte. */
GEZI_INLINE int weight(uint32_t value)
{
    value -= value >> 1 & 0x55;
    value = (value & 0x33) + (value >> 2 & 0x33);
    return (int)((value & 15) + (value >> 4));
}

void gezi_poly16_portable_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    const size_t bits = 2 * eta;
    gezi_bit_reader reader = {.next = bytes};

    GEZI_EACH_FIELD(reader, bits, GEZI_WIDTHS(2, 6, 8, 10), {
        const uint32_t field = gezi_read_bits(&reader, width);

        out->c[i] = (int16_t)(weight(field & ((1U << width / 2) - 1)) - weight(field >> width / 2));
    });
}

/*
 * The result is large + 7681 t, for the t in [-q / 2, q / 2] that makes it equal to `small` modulo
 * q.
 */
void gezi_poly16_portable_crt(gezi_poly16 *out, const gezi_poly16 *large, const gezi_poly16 *small,
                              const gezi_crt16 *prime)
{
    const int32_t q = prime->q, half = q >> 1;

    for (size_t i = 0; i < GEZI_N; i++) {
        const int32_t difference = small->c[i] - large->c[i];
        int32_t t =
            (difference * prime->factor - (int16_t)(difference * prime->factor_over_q) * q) >> 16;

        t += q & (int32_t)gezi_ct_barrier((uint32_t)((t + half) >> 31));
        t -= q & (int32_t)gezi_ct_barrier((uint32_t)((half - t) >> 31));
        out->c[i] = (int16_t)(large->c[i] + 7681 * t);
    }
}
