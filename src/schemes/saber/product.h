/*
 * Exact products for Saber, from NTTs modulo 7681 and 3329 (Chung, Hwang, Kannwischer, Seiler, Shih
 * and Yang, "NTT multiplication for NTT-unfriendly rings"). With centred factors, a row's sum is at
 * most 256 * 4096 * 12 = 12,582,912 in every set, and the two primes hold up to 12,773,503. A back
 * end with kernels/exact.h uses that instead.
 */
#pragma once

#include "base/ct.h"
#include "kernels/exact.h"
#include "kernels/ring16.h"

/* Before its transform, the polynomial is in `large`, and `small` is free. */
typedef union {
    struct {
        gezi_element16 large, small;
    };
    gezi_exact exact;
} saber_image;

typedef union {
    struct {
        gezi_factor16 large, small;
    };
    gezi_exact exact;
} saber_factor;

/* In the small profile each product is brought back on its own, so a sum takes half the room. */
typedef union {
    gezi_element16 part[GEZI_SMALL ? 1 : 2];
    gezi_exact exact[!GEZI_SMALL];
} saber_sum;

static inline void saber_transform(saber_image *image)
{
    if (GEZI_HAS_EXACT) {
        gezi_exact_ntt(&image->exact, &image->large.poly);
        return;
    }
    /* The barrier keeps this a call: gcc would make a slow string instruction of it. */
    memcpy(&image->small, &image->large, gezi_ct_barrier(sizeof image->small));
    GEZI_KERNEL(q7681_7layer, ntt)(&image->large);
    GEZI_KERNEL(q3329, ntt)(&image->small);
}

static inline void saber_to_factor(saber_factor *out, saber_image *image)
{
    if (GEZI_HAS_EXACT) {
        gezi_exact_ntt(&out->exact, &image->large.poly);
        return;
    }
    saber_transform(image);
    GEZI_KERNEL(q7681_7layer, factor)(&out->large, &image->large.ntt);
    GEZI_KERNEL(q3329, factor)(&out->small, &image->small.ntt);
}

/* Leaves the coefficients in `large`, modulo 2^16. */
static inline void saber_recombine(gezi_element16 *large, gezi_element16 *small)
{
    static const gezi_crt16 prime = {3329, 1190, -26970, 1767529347};

    GEZI_KERNEL(q7681_7layer, inverse)(large);
    GEZI_KERNEL(q3329, inverse)(small);
    GEZI_KERNEL(poly16, crt)(&large->poly, &large->poly, &small->poly, &prime);
}

/* scratch may be a. */
static inline void saber_accumulate(saber_sum *sum, bool is_first, const saber_image *a,
                                    const saber_factor *b, saber_image *scratch)
{
    gezi_element16 *const large = GEZI_SMALL && !is_first ? &scratch->large : sum->part;
    gezi_element16 *const small = GEZI_SMALL ? &scratch->small : &sum->part[!GEZI_SMALL];
    const bool adds = !GEZI_SMALL && !is_first;

    if (GEZI_HAS_EXACT) {
        gezi_exact_multiply(GEZI_SMALL ? &scratch->exact : sum->exact, &a->exact, &b->exact, adds);
    } else {
        GEZI_KERNEL(q7681_7layer, dot)(&large->ntt, adds ? &large->ntt : NULL, &a->large.ntt,
                                       &b->large, 1);
        GEZI_KERNEL(q3329, dot)(&small->ntt, adds ? &small->ntt : NULL, &a->small.ntt, &b->small,
                                1);
    }
    if (GEZI_SMALL && GEZI_HAS_EXACT) {
        gezi_exact_inverse(&large->poly, &scratch->exact);
    } else if (GEZI_SMALL) {
        saber_recombine(large, small);
    }
    if (GEZI_SMALL && !is_first) {
        GEZI_KERNEL(poly16, add)(&sum->part->poly, &sum->part->poly, &large->poly);
    }
}

static inline gezi_poly16 *saber_total(saber_sum *sum)
{
    if (!GEZI_SMALL && GEZI_HAS_EXACT) {
        gezi_exact_inverse(&sum->part->poly, sum->exact);
    } else if (!GEZI_SMALL) {
        saber_recombine(sum->part, &sum->part[!GEZI_SMALL]);
    }
    return &sum->part->poly;
}
