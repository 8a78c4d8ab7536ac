#include "lattice/rounding.h"

#include "lattice/bits.h"
#include "lattice/reduce32.h"

/* 10 / 2^15 is close enough to 1 / 3329 to find the multiple beside a value up to 1024. */
GEZI_INLINE int32_t true_value(int16_t small)
{
    return small - ((small * 10 + (1 << 14)) >> 15) * GEZI_SMALL_Q;
}

/* Negative unless |a| < bound. */
GEZI_INLINE int32_t margin(int32_t a, int32_t bound)
{
    return (bound - 1 - a) | (bound - 1 + a);
}

size_t gezi_rounding_portable_bounded(void *target, size_t missing, const uint8_t *block)
{
    gezi_bounded *const out = target;
    const uint32_t limit = out->eta == 2 ? 15 : 9;
    const uint32_t modulus = out->eta == 2 ? 5 : 0;

    for (size_t i = 0; i < 2 * GEZI_SHAKE256_RATE && missing != 0; i++) {
        const uint32_t nibble = (uint32_t)block[i / 2] >> (i % 2 * 4) & 15;

        /* 13 / 64 divides a nibble by 5. */
        out->fields.c[GEZI_N - missing] = (int16_t)(nibble - (nibble * 13 >> 6) * modulus);
        /* Which nibbles are skipped says nothing about those that are kept. */
        missing -= gezi_declassified(gezi_ct_mask_less(nibble, limit)) & 1;
    }
    return missing;
}

void gezi_rounding_portable_power2round(uint8_t *t1, uint8_t *t0, const gezi_poly32 *w,
                                        const gezi_poly16 *s)
{
    gezi_bit_writer high = {.next = t1}, low = {.next = t0};

    for (size_t i = 0; i < GEZI_N; i++) {
        const uint32_t biased =
            (uint32_t)canonical32(w->c[i] + s->c[i]) + (1 << (GEZI_DROPPED_BITS - 1)) - 1;

        gezi_write_bits(&high, biased >> GEZI_DROPPED_BITS, GEZI_T1_BITS);
        /* The low bits are t0 + 2^12 - 1, so their complement is the field 2^12 - t0. */
        gezi_write_bits(&low, ~biased, GEZI_DROPPED_BITS);
    }
}

void gezi_rounding_portable_high_bits(uint8_t *w1, const gezi_poly32 *w, gezi_rounding rounding)
{
    gezi_bit_writer writer = {.next = w1};
    int32_t low;

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)gezi_decompose(&low, w->c[i], rounding), rounding.bits);
    }
}

bool gezi_rounding_portable_add_fits(gezi_poly32 *z, const gezi_poly16 *small, int32_t bound)
{
    int32_t margins = 0;

    for (size_t i = 0; i < GEZI_N; i++) {
        z->c[i] += small != NULL ? true_value(small->c[i]) : 0;
        margins |= margin(z->c[i], bound);
    }
    return margins >= 0;
}

bool gezi_rounding_portable_low_bits_fit(gezi_poly32 *w, const gezi_poly16 *small, int32_t bound,
                                         gezi_rounding rounding)
{
    int32_t margins = 0;
    int32_t low;

    for (size_t i = 0; i < GEZI_N; i++) {
        w->c[i] = canonical32(w->c[i] - true_value(small->c[i]));
        gezi_decompose(&low, w->c[i], rounding);
        margins |= margin(low, bound);
    }
    return margins >= 0;
}

bool gezi_rounding_portable_make_hint(uint8_t *hint, const gezi_poly32 *r, const gezi_poly32 *z,
                                      gezi_rounding rounding)
{
    gezi_bit_writer writer = {.next = hint};
    int32_t margins = 0;
    int32_t low;

    for (size_t i = 0; i < GEZI_N; i++) {
        const int32_t change = gezi_decompose(&low, r->c[i], rounding) ^
                               gezi_decompose(&low, canonical32(r->c[i] + z->c[i]), rounding);

        gezi_write_bits(&writer, gezi_ct_mask_less(0, (uint32_t)change), 1);
        margins |=
            margin(z->c[i] - (RING32_Q & mask_negative(RING32_Q / 2 - z->c[i])), rounding.gamma2);
    }
    return margins >= 0;
}
