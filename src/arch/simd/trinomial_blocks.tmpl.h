/*
 * The arithmetic within the blocks of kernels/trinomial.h, for any back end. A slice holds the same
 * coefficient of several blocks, one block in each lane, so no operation crosses lanes. Results are
 * reduced, and tools/generators/trinomial.py checks that no sum overflows.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants and tables
 *  - the type slice, and SLICES, the number that hold one coefficient of all blocks
 *  - get(element, parts, s, i) and put(element, parts, s, i, value), for coefficient i in slice s
 *  - slice_of(table, s), which loads a slice of constants, and uniform(constant), which repeats one
 *  - plus, minus, reduced, and times, which is a Montgomery product
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q) || !defined(get) || !defined(put) ||                      \
    !defined(slice_of) || !defined(uniform) || !defined(plus) || !defined(minus) ||                \
    !defined(reduced)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/trinomial.h"

enum { MAX_DEGREE = 2 * GEZI_MAX_PARTS, FACTORS = RING_RADIX_3 ? 3 : 1 };

/* Runs a call with `known` as a constant equal to parts, so that blocks stay in registers. */
#define WITH_KNOWN(parts, call)                                                                    \
    GEZI_UNROLL_FOR_SPEED                                                                          \
    for (size_t known = 1; known != GEZI_MAX_PARTS + 1; known++) {                                 \
        if ((RING_PARTS >> known & 1) != 0 && known == (parts)) {                                  \
            call;                                                                                  \
        }                                                                                          \
    }

GEZI_INLINE size_t degree_of(size_t parts)
{
    return RING_RADIX_3 ? 2 : 2 * parts;
}

/* The gamma for which factor k of the blocks in slice s is modulo x^degree - gamma. */
GEZI_INLINE slice gamma_of(size_t s, size_t k)
{
    slice gamma = slice_of(ring_gammas[0], s);

    EACH_OF (i, k) {
        gamma = times(gamma, uniform(RING_RHO));
    }
    return gamma;
}

GEZI_INLINE void get_block(slice *block, const gezi_element16 *element, size_t parts, size_t s,
                           size_t k)
{
    EACH_OF (i, degree_of(parts)) {
        block[i] = get(element, parts, s, k * degree_of(parts) + i);
    }
}

GEZI_INLINE void put_block(gezi_element16 *element, size_t parts, size_t s, size_t k,
                           const slice *block)
{
    EACH_OF (i, degree_of(parts)) {
        put(element, parts, s, k * degree_of(parts) + i, block[i]);
    }
}

/* Coefficient j of a b modulo x^degree - gamma. Coefficient i of a is a[i * stride]. */
GEZI_INLINE slice product_at(size_t j, const slice *a, size_t stride, const slice *b, size_t degree,
                             slice gamma)
{
    slice sum = times(a[0], b[j]), wrapped = uniform(0);

    EACH_OF (i, degree) {
        if (i > j) {
            wrapped = plus(wrapped, times(a[i * stride], b[degree + j - i]));
        } else if (i != 0) {
            sum = plus(i == 4 ? reduced(sum) : sum, times(a[i * stride], b[j - i]));
        }
    }
    if (j + 1 < degree) {
        sum = plus(sum, times(wrapped, gamma));
    }
    return reduced(sum);
}

GEZI_INLINE void multiply_blocks(gezi_element16 *a, const gezi_element16 *b, size_t parts)
{
    for (size_t s = 0; s < SLICES; s++) {
        EACH_OF (k, FACTORS) {
            slice x[MAX_DEGREE], y[MAX_DEGREE], z[MAX_DEGREE];

            get_block(x, a, parts, s, k);
            get_block(y, b, parts, s, k);
            EACH_OF (j, degree_of(parts)) {
                z[j] = product_at(j, x, 1, y, degree_of(parts), gamma_of(s, k));
            }
            put_block(a, parts, s, k, z);
        }
    }
}

void KERNEL(multiply)(gezi_element16 *a, const gezi_element16 *b, size_t parts)
{
    WITH_KNOWN(parts, multiply_blocks(a, b, known));
}

/*
 * The radix-3 layer evaluates u + v x^2 + y x^4 at x^2 = g, g rho and g rho^2, where rho is a cube
 * root of 1. As 1 + rho + rho^2 = 0, one multiplication by rho is enough.
 */
GEZI_INLINE void radix_3(gezi_element16 *a, const int16_t (*gammas)[128], bool is_inverse)
{
    for (size_t s = 0; RING_RADIX_3 && s < SLICES; s++) {
        EACH_OF (i, 2) {
            const slice u = get(a, 3, s, i);
            slice v = get(a, 3, s, 2 + i), y = get(a, 3, s, 4 + i);

            if (!is_inverse) {
                v = times(v, slice_of(gammas[0], s));
                y = times(y, slice_of(gammas[1], s));
            }
            const slice turned = times(minus(v, y), uniform(RING_RHO));
            const slice sum = plus(u, plus(v, y));
            const slice first = plus(minus(u, y), turned), second = minus(minus(u, v), turned);

            put(a, 3, s, i, is_inverse ? times(sum, uniform(RING_THIRD)) : reduced(sum));
            put(a, 3, s, 2 + i,
                is_inverse ? times(second, slice_of(gammas[2], s)) : reduced(first));
            put(a, 3, s, 4 + i,
                is_inverse ? times(first, slice_of(gammas[3], s)) : reduced(second));
        }
    }
}
