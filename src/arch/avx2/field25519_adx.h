/* The arithmetic of curve/field25519.h with MULX and ADX. */
#pragma once

#include "arch/avx2/adx.h"

/* clang-format off */
/* The second carry leaves r so small, or so large, that it reaches only the lowest limb. */
#define WRAPPED(first, rest) \
    __asm__(#first " %[b0], %[r0];" #rest " %[b1], %[r1];" #rest " %[b2], %[r2];" #rest " %[b3], %[r3];" \
            "sbb %k[t], %k[t]; and $38, %k[t];" \
            #first " %[t], %[r0];" #rest " $0, %[r1];" #rest " $0, %[r2];" #rest " $0, %[r3];" \
            "sbb %k[t], %k[t]; and $38, %k[t];" #first " %[t], %[r0]" \
            : LIMBS_OF(r, "+&r", a), [t] "=&r"(t) : LIMBS_OF(b, "rm", b) : "cc")

/* Folds everything from bit 255 up, so that the last addition cannot carry. */
#define FOLD(top) \
    "add %[r3], %[r3]; adc %[" #top "], %[" #top "]; shr %[r3]; imul $19, %[" #top "], %[" #top "];" \
    "add %[" #top "], %[r0]; adc $0, %[r1]; adc $0, %[r2]; adc $0, %[r3]"

#define REDUCE \
    "mov $38, %%edx; xor %k[lo], %k[lo];" \
    ADD_PRODUCT(h0, r0, r1) ADD_PRODUCT(h1, r1, r2) ADD_PRODUCT(h2, r2, r3) LAST_PRODUCT(h3, r3, h0) \
    FOLD(h0)

GEZI_INLINE gezi_u256 fe_add(gezi_u256 a, gezi_u256 b)
{
    uint64_t t;

    WRAPPED(add, adc);
    return a;
}

GEZI_INLINE gezi_u256 fe_sub(gezi_u256 a, gezi_u256 b)
{
    uint64_t t;

    WRAPPED(sub, sbb);
    return a;
}

GEZI_INLINE gezi_u256 fe_mul(gezi_u256 a, gezi_u256 b)
{
    gezi_u256 r, high;
    uint64_t lo, hi;
    SPILL(a);
    SPILL(b);

    __asm__(WIDE_PRODUCT REDUCE
            : PRODUCT_OUTPUTS : SPILLED(a), SPILLED(b) : "rdx", "cc");
    return r;
}

GEZI_INLINE gezi_u256 fe_square(gezi_u256 a)
{
    gezi_u256 r, high;
    uint64_t lo, hi;
    SPILL(a);

    __asm__(WIDE_SQUARE REDUCE
            : PRODUCT_OUTPUTS : SPILLED(a) : "rdx", "cc");
    return r;
}

GEZI_INLINE gezi_u256 fe_mul_a24(gezi_u256 a)
{
    gezi_u256 r;
    uint64_t lo, hi;

    __asm__("mov $121665, %%edx; mulx %[a0], %[r0], %[r1];"
            "mulx %[a1], %[lo], %[r2]; add %[lo], %[r1];"
            "mulx %[a2], %[lo], %[r3]; adc %[lo], %[r2];"
            "mulx %[a3], %[lo], %[hi]; adc %[lo], %[r3]; adc $0, %[hi];"
            FOLD(hi)
            : LIMBS_OF(r, "=&r", r), [lo] "=&r"(lo), [hi] "=&r"(hi) : LIMBS_OF(a, "rm", a) : "rdx", "cc");
    return r;
}
/* clang-format on */
