/*
 * The transforms and the product of kernels/trinomial.h in vectors.
 *
 * The coefficients are first deinterleaved, so that part p has those whose index is p modulo
 * `parts`. Each part is then a polynomial in x^parts, which takes the same seven layers as in
 * ring16.tmpl.h, and ends up with coefficients p and p + parts of each block. Last, neighbouring
 * vectors exchange lanes, so that each holds only one of the two.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's deinterleave.h
 *  - a ring's generated constants, and its tables for this back end
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/butterfly16.tmpl.h"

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
#include "arch/simd/ntt.tmpl.h"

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
#include "arch/simd/trinomial_blocks.tmpl.h"

/* The odd lanes of each even vector trade places with the even lanes of the next. */
GEZI_INLINE void trade_lanes(gezi_element16 *out, const gezi_element16 *in)
{
    EACH_OF (s, SLICES) {
        const vec x = vec_load(in, 2 * s), y = vec_load(in, 2 * s + 1);

        vec_store(out, 2 * s, vec_blend_odd(x, vec_shift_left32(y, 16)));
        vec_store(out, 2 * s + 1, vec_blend_odd(vec_shift_right32(x, 16), y));
    }
}

void KERNEL(ntt)(gezi_element16 *element, size_t parts)
{
    GEZI_ALIGNED gezi_element16 separated[GEZI_MAX_PARTS];

    WITH_KNOWN(parts, deinterleave(separated, element, known, false))
    for (size_t p = 0; p < parts; p++) {
        forward_layers(&separated[p]);
        trade_lanes(&element[p], &separated[p]);
    }
    radix_3(element, ring_gammas, false);
}

void KERNEL(inverse)(gezi_element16 *element, size_t parts)
{
    GEZI_ALIGNED gezi_element16 separated[GEZI_MAX_PARTS];

    radix_3(element, ring_gammas, true);
    for (size_t p = 0; p < parts; p++) {
        trade_lanes(&separated[p], &element[p]);
        inverse_layers(&separated[p]);
    }
    WITH_KNOWN(parts, deinterleave(element, separated, known, true))
}
