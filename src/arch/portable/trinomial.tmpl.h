/*
 * The transforms and the product of kernels/trinomial.h in portable C. They work in place, and keep
 * NTT-domain values in the order in which keys store them.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants and portable tables
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/butterfly16.tmpl.h"
#include "kernels/trinomial.h"

typedef int16_t slice;
enum { SLICES = 128 };

/* An element's polynomials, as one array. */
typedef int16_t coefficient __attribute__((may_alias));

#define get(element, parts, s, i) (((const coefficient *)(element))[2 * (parts) * (s) + (i)])
#define put(element, parts, s, i, value)                                                           \
    (((coefficient *)(element))[2 * (parts) * (s) + (i)] = (value))
#define slice_of(table, s) ((table)[s])
#define uniform(constant) ((slice)(constant))
#define plus(a, b) ((slice)((a) + (b)))
#define minus(a, b) ((slice)((a) - (b)))
#define reduced barrett_reduce
#define times montgomery_multiply
#include "arch/simd/trinomial_blocks.tmpl.h"

/* The first layer splits the trinomial into x^(n/2) - zeta and x^(n/2) - (1 - zeta). */
void KERNEL(ntt)(gezi_element16 *element, size_t parts)
{
    int16_t *const c = (void *)element;
    const size_t n = GEZI_N * parts;

    for (size_t i = 0; i < n / 2; i++) {
        const int16_t high = c[n / 2 + i];

        butterfly(&c[i], &c[n / 2 + i], ring_zetas[0][1], 0);
        c[n / 2 + i] = plus(c[n / 2 + i], high);
    }
    EACH_OF (done, 6) {
        const size_t span = n >> (done + 2);

        for (size_t first = 0, k = (size_t)2 << done; first < n; first += 2 * span, k++) {
            for (size_t i = first; i < first + span; i++) {
                butterfly(&c[i], &c[i + span], ring_zetas[0][k], (unsigned)done + 1);
            }
        }
    }
    for (size_t i = 0; i < n; i++) {
        c[i] = reduced(c[i]);
    }
    radix_3(element, ring_gammas, false);
}

void KERNEL(inverse)(gezi_element16 *element, size_t parts)
{
    int16_t *const c = (void *)element;
    const size_t n = GEZI_N * parts;

    radix_3(element, ring_gammas, true);
    EACH_OF (layer, 6) {
        const size_t span = 2 * parts << layer;

        for (size_t first = 0, k = (size_t)64 >> layer; first < n; first += 2 * span, k++) {
            for (size_t i = first; i < first + span; i++) {
                inverse_butterfly(&c[i], &c[i + span], ring_zetas[1][k], (unsigned)layer);
            }
        }
    }
    for (size_t i = 0; i < n / 2; i++) {
        inverse_butterfly(&c[i], &c[n / 2 + i], RING_LAST_ZETA, 6);
        c[i] = reduced(plus(times(c[i], RING_INVERSE_SCALE), times(c[n / 2 + i], RING_MINUS_HALF)));
    }
}
