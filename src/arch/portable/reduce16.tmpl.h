/*
 * Scalar arithmetic modulo a 16-bit q, with the Montgomery factor R = 2^16. The vector back ends do
 * the same in each lane, and tools/generators/ring16.py checks that nothing overflows.
 *
 * Parameters:
 *  - a ring's generated constants
 */
#pragma once

#if !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/config.h"

/*
 * a / R modulo q, of magnitude at most |a| / R + q / 2, for |a| < 2^31 - q 2^15. This is signed
 * Montgomery reduction (Seiler, "Faster AVX2 optimized NTT multiplication for Ring-LWE").
 */
GEZI_INLINE int16_t montgomery_reduce(int32_t a)
{
    const int16_t multiple = (int16_t)((int16_t)a * RING_Q_INVERSE);

    /* The low halves cancel. */
    return (int16_t)((a >> 16) - ((multiple * RING_Q) >> 16));
}

GEZI_INLINE int16_t montgomery_multiply(int16_t a, int16_t b)
{
    return montgomery_reduce(a * b);
}

/* Barrett reduction of any a, to a magnitude of at most RING_REDUCED_BOUND, which is below q. */
GEZI_INLINE int16_t barrett_reduce(int16_t a)
{
    return (int16_t)(a - ((a * RING_BARRETT + (1 << 14)) >> 15) * RING_Q);
}

/* The residue of any a in [0, q). */
GEZI_INLINE uint16_t canonical(int16_t a)
{
    /* Adding q and taking it off by a product leaves the compiler no mask to make a branch of. */
    const int32_t positive = barrett_reduce(a) + RING_Q;

    return (uint16_t)(positive - ((positive * RING_RECIPROCAL_UP) >> 26) * RING_Q);
}

/* 2^(15 + bits) / q to within 1, for bits <= 11. */
GEZI_INLINE int16_t compression_factor(size_t bits)
{
    return (int16_t)((((2 * RING_RECIPROCAL_UP) >> (11 - bits)) + 1) >> 1);
}

/*
 * The integer nearest to a 2^bits / q, for |a| < 2^14, without a division. The estimate is the
 * floor of a value less than 1/2 off, so it is right or one short, and the remainder says which.
 */
GEZI_INLINE int32_t compress(int16_t a, size_t bits)
{
    const int32_t estimate = (2 * a * compression_factor(bits)) >> 16;
    const int32_t remainder = a * (1 << bits) - estimate * RING_Q;

    return estimate + (int32_t)((uint32_t)(RING_Q / 2 - remainder) >> 31);
}
