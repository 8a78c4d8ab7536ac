/* The shuffle that arch/simd/trinomial.tmpl.h needs, by NEON's structured loads and stores. */
#pragma once

#include "arch/aarch64/vector.h"

#define DEINTERLEAVE(count)                                                                        \
    if (parts == (count)) {                                                                        \
        int16x8x##count##_t pieces;                                                                \
                                                                                                   \
        if (is_inverse) {                                                                          \
            EACH_OF (p, count) {                                                                   \
                pieces.val[p] = vec_load(&in[p], i);                                               \
            }                                                                                      \
            vst##count##q_s16((int16_t *)out + i * LANES * (count), pieces);                       \
        } else {                                                                                   \
            pieces = vld##count##q_s16((const int16_t *)in + i * LANES * (count));                 \
            EACH_OF (p, count) {                                                                   \
                vec_store(&out[p], i, pieces.val[p]);                                              \
            }                                                                                      \
        }                                                                                          \
    }

/* Gives part p the values whose index is p modulo `parts`. The inverse interleaves them again. */
GEZI_INLINE void deinterleave(gezi_element16 *out, const gezi_element16 *in, size_t parts,
                              bool is_inverse)
{
    for (size_t i = 0; i < VECTORS; i++) {
        DEINTERLEAVE(2)
        DEINTERLEAVE(3)
        DEINTERLEAVE(4)
    }
}
