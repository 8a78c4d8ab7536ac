/*
 * The shuffle that arch/simd/trinomial.tmpl.h needs. Each 128-bit half of the vectors works on its
 * own run of values.
 */
#pragma once

#include "arch/avx2/vector.h"

/*
 * The values lie in `parts` pieces of 128 bits. These are the indices of the bytes that output
 * piece `to` takes from input piece `from`.
 */
GEZI_INLINE vec shuffle_indices(size_t parts, size_t to, size_t from, bool is_inverse)
{
    uint64_t halves[2] = {0};

    GEZI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const size_t at = 8 * to + i, round = parts == 3 ? at / 3 : at >> parts / 2;
        const size_t source = is_inverse ? 8 * (at - parts * round) + round : parts * i + to;

        halves[i / 4] |= (uint64_t)(source / 8 == from ? 0x0100 + 0x0202 * (source % 8) : 0x8080)
                         << 16 * (i % 4);
    }
    return vec_repeat(halves[0], halves[1]);
}

/* Gives part p the values whose index is p modulo `parts`. The inverse interleaves them again. */
GEZI_INLINE void deinterleave(gezi_element16 *out, const gezi_element16 *in, size_t parts,
                              bool is_inverse)
{
    for (size_t i = 0; i < VECTORS; i++) {
        const uint8_t *const from_piece = (const uint8_t *)in + i * parts * sizeof(vec);
        __m128i_u *const to_piece = (__m128i_u *)out + 2 * i * parts;
        vec pieces[GEZI_MAX_PARTS];

        EACH_OF (p, parts) {
            pieces[p] = is_inverse
                            ? vec_load(&in[p], i)
                            : vec_load_halves(from_piece + 16 * p, from_piece + 16 * (p + parts));
        }
        EACH_OF (p, parts) {
            vec sum = {0};

            EACH_OF (from, parts) {
                sum |= vec_shuffle_bytes(pieces[from], shuffle_indices(parts, p, from, is_inverse));
            }
            if (is_inverse) {
                _mm256_storeu2_m128i(to_piece + p + parts, to_piece + p, sum);
            } else {
                vec_store(&out[p], i, sum);
            }
        }
    }
}
