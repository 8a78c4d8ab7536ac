/*
 * The further kernels of a trinomial ring that holds keys, in vectors.
 *
 * Parameters:
 *  - trinomial.tmpl.h, with its parameters
 */
#pragma once

#if !defined(KERNEL) || !defined(slice_of)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/compress16.tmpl.h"

#define has_zero(a) vec_any_greater(vec_splat(1), vec_canonical(a))
#include "arch/simd/trinomial_invert.tmpl.h"
#include "arch/simd/trinomial_packed.tmpl.h"

bool KERNEL(import)(gezi_element16 *out, const uint8_t *bytes, size_t parts)
{
    GEZI_ALIGNED gezi_element16 separated[GEZI_MAX_PARTS];
    vec largest = {0};

    for (size_t p = 0; p < parts; p++, bytes += GEZI_N / 8 * RING_BITS) {
        EACH_OF (i, VECTORS) {
            const vec values = vec_unpack(bytes, RING_BITS, i);

            vec_store(&out[p], i, times(values, vec_splat(1)));
            largest = vec_max(largest, values);
        }
    }
    WITH_KNOWN(parts, deinterleave(separated, out, known, false))
    for (size_t p = 0; p < parts; p++) {
        trade_lanes(&out[p], &separated[p]);
    }
    return !vec_any_greater(largest, vec_splat(RING_Q - 1));
}

void KERNEL(export)(uint8_t *bytes, gezi_element16 *in, size_t parts)
{
    GEZI_ALIGNED gezi_element16 separated[GEZI_MAX_PARTS];

    for (size_t p = 0; p < parts; p++) {
        trade_lanes(&separated[p], &in[p]);
    }
    WITH_KNOWN(parts, deinterleave(in, separated, known, true))
    for (size_t p = 0; p < parts; p++, bytes += GEZI_N / 8 * RING_BITS) {
        vec_pack(bytes, RING_BITS, canonical_at, &in[p]);
    }
}
