/*
 * What the templates over the type vec share. A back end's vector.h defines vec, includes this
 * file, and then defines the lane-wise operations, such as vec_add. Lanes are 16 bits wide unless
 * an operation's name says otherwise.
 *
 * Parameters:
 *  - the type vec, on which C's bitwise operators work
 *  - VEC_PRODUCTS16, the name of the back end's template of modular products
 */
#pragma once

#if !defined(VEC_PRODUCTS16)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/ct.h"
#include "kernels/poly16.h"

enum { LANES = sizeof(vec) / sizeof(int16_t), VECTORS = GEZI_N / LANES };
enum { LANES32 = LANES / 2, VECTORS32 = 2 * VECTORS };

typedef vec unaligned_vec __attribute__((aligned(1), may_alias));

/* Vector number i of an array. */
GEZI_INLINE vec vec_load(const void *array, size_t i)
{
    return ((const unaligned_vec *)array)[i];
}

GEZI_INLINE void vec_store(void *array, size_t i, vec value)
{
    gezi_spread_taint(&value, sizeof value);
    ((unaligned_vec *)array)[i] = value;
}

/*
 * Hides a table's contents, which gcc would otherwise rebuild from immediates
 * instead of loading.
 */
GEZI_INLINE const void *opaque_table(const void *table)
{
    __asm__("" : "+r"(table));
    return table;
}

/*
 * Computes vector i of the values to be packed.
 * It is inlined, so they never pass through memory.
 */
typedef vec vec_source(const void *source, size_t i, size_t bits);

/* The source for values that are in memory already. */
GEZI_INLINE vec vec_stored(const void *values, size_t i, size_t bits)
{
    (void)bits;
    return vec_load(values, i);
}
