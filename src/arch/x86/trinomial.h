/*
 * The transforms and product of lattice/trinomial.h at either width. Include the back end's
 * vector.h and a ring's constants and tables first, and define RING_KERNEL(name).
 *
 * Coefficients are dealt out to the parts in turn. Each part is then a polynomial in x^parts, which
 * takes the same seven layers as in ring16.h, and holds coefficients p and p + parts of each block.
 * Last, neighbouring vectors trade lanes, so that each holds only one of the two.
 */
#pragma once

#include "arch/x86/butterfly16.h"

GEZI_INLINE vec times(vec a, vec b)
{
    return vec_montgomery(a, b, vec_mul_low(b, vec_opaque(vec_splat(RING_Q_INVERSE))));
}

/* The first layer splits the trinomial into x^(n/2) - zeta and x^(n/2) - (1 - zeta). */
GEZI_INLINE void butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec high = *y;

    plain_butterfly(x, y, row, layer);
    *y = layer == 0 ? vec_add(*y, high) : *y;
}

GEZI_INLINE void inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    plain_inverse_butterfly(x, y, row, layer);
    *x = layer == 6 ? vec_barrett(vec_add(*x, times(*y, vec_splat(RING_MINUS_HALF)))) : *x;
}

#define transformed(v, i) vec_barrett(v)
typedef gezi_element16 ntt_element;
#include "arch/x86/ntt.h"

typedef vec slice;
enum { SLICES = VECTORS / 2 };

GEZI_INLINE size_t place_of(size_t parts, size_t s, size_t i)
{
    return i < parts ? i * VECTORS + 2 * s : (i - parts) * VECTORS + 2 * s + 1;
}

#define get(element, parts, s, i) vec_load(element, place_of(parts, s, i))
#define put(element, parts, s, i, value) vec_store(element, place_of(parts, s, i), value)
#define slice_of(table, s) vec_load(table, s)
#define uniform vec_splat
#define plus vec_add
#define minus vec_sub
#define reduced vec_barrett
#include "lattice/trinomial_blocks.h"

/* The odd lanes of each even vector trade places with the even lanes of the next. */
GEZI_INLINE void trade_lanes(gezi_element16 *out, const gezi_element16 *in)
{
    EACH_OF (s, SLICES) {
        const vec x = vec_load(in, 2 * s), y = vec_load(in, 2 * s + 1);

        vec_store(out, 2 * s, vec_blend_odd(x, VEC(slli_epi32)(y, 16)));
        vec_store(out, 2 * s + 1, vec_blend_odd(VEC(srli_epi32)(x, 16), y));
    }
}

/* Of 8 parts values in 128-bit pieces, the bytes that piece `to` takes from piece `from`. */
GEZI_INLINE vec dealing(size_t parts, size_t to, size_t from, bool collects)
{
    uint64_t halves[2] = {0};

    GEZI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const size_t at = 8 * to + i, round = parts == 3 ? at / 3 : at >> parts / 2;
        const size_t source = collects ? 8 * (at - parts * round) + round : parts * i + to;

        halves[i / 4] |= (uint64_t)(source / 8 == from ? 0x0100 + 0x0202 * (source % 8) : 0x8080)
                         << 16 * (i % 4);
    }
    return vec_repeat(halves[0], halves[1]);
}

/* Deals an element's values out to its parts, or collects them again. */
GEZI_INLINE void deal(gezi_element16 *out, const gezi_element16 *in, size_t parts, bool collects)
{
    for (size_t i = 0; i < VECTORS; i++) {
        const size_t first = i * parts * sizeof(vec);
        vec pieces[GEZI_MAX_PARTS];

        EACH_OF (p, parts) {
            pieces[p] = collects
                            ? vec_load(&in[p], i)
                            : vec_load_pieces((const uint8_t *)in + first + 16 * p, 16 * parts);
        }
        EACH_OF (p, parts) {
            vec sum = {0};

            EACH_OF (from, parts) {
                sum |= vec_shuffle_bytes(pieces[from], dealing(parts, p, from, collects));
            }
            if (collects) {
                gezi_spread_taint(&sum, sizeof sum);
                vec_store_pieces((uint8_t *)out + first + 16 * p, 16 * parts, sum);
            } else {
                vec_store(&out[p], i, sum);
            }
        }
    }
}

void RING_KERNEL(ntt)(gezi_element16 *element, size_t parts)
{
    GEZI_ALIGNED gezi_element16 dealt[GEZI_MAX_PARTS];

    WITH_KNOWN(parts, deal(dealt, element, known, false))
    for (size_t p = 0; p < parts; p++) {
        forward_layers(&dealt[p]);
        trade_lanes(&element[p], &dealt[p]);
    }
    radix_3(element, ring_gammas, false);
}

void RING_KERNEL(inverse)(gezi_element16 *element, size_t parts)
{
    GEZI_ALIGNED gezi_element16 dealt[GEZI_MAX_PARTS];

    radix_3(element, ring_gammas, true);
    for (size_t p = 0; p < parts; p++) {
        trade_lanes(&dealt[p], &element[p]);
        inverse_layers(&dealt[p]);
    }
    WITH_KNOWN(parts, deal(element, dealt, known, true))
}
