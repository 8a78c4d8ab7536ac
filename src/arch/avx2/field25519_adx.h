/* The arithmetic of arch/portable/field25519.h with MULX and ADX. */
#pragma once

#include "arch/avx2/adx.h"

/* clang-format off */
/* Adds or subtracts b, and then 38 for a carry. */
#define WRAP(first, rest) \
    #first " %[b0], %[r0];" #rest " %[b1], %[r1];" #rest " %[b2], %[r2];" #rest " %[b3], %[r3];" \
    "sbb %k[t], %k[t]; and $38, %k[t];" \
    #first " %[t], %[r0];" #rest " $0, %[r1];" #rest " $0, %[r2];" #rest " $0, %[r3];"

/* A second carry leaves r so small, or so large, that it reaches only the lowest limb. */
#define WRAP_AGAIN(first) "sbb %k[t], %k[t]; and $38, %k[t];" #first " %[t], %[r0]"

/* NOLINTBEGIN(bugprone-macro-parentheses): an asm takes a bare string */
#define DEFINE_SUM(name, instructions) \
    GEZI_INLINE gezi_u256 name(gezi_u256 a, gezi_u256 b) \
    { \
        uint64_t t; \
        __asm__(instructions : LIMBS_OF(r, "+&r", a), [t] "=&r"(t) : LIMBS_OF(b, "rm", b) : "cc"); \
        return a; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SUM(fe_add, WRAP(add, adc) WRAP_AGAIN(add))
DEFINE_SUM(fe_sub, WRAP(sub, sbb) WRAP_AGAIN(sub))

/* Only a b above 2^256 - 38 can carry twice, and the products below stay under 2^255 + 2^199. */
#define FE_REDUCED_SUMS
DEFINE_SUM(fe_add_reduced, WRAP(add, adc))
DEFINE_SUM(fe_sub_reduced, WRAP(sub, sbb))

/* Moves bit 255 from r into the limb above, and multiplies that by 19, which is 2^255. */
#define SPLIT_TOP(top) \
    "add %[r3], %[r3]; adc %[" #top "], %[" #top "]; shr %[r3]; imul $19, %[" #top "], %[" #top "];"

/* r + 38 h. The top limb goes first, so that the rest adds at most 39 to r3 and cannot carry. */
#define REDUCE \
    "mov $38, %%edx; mulx %[h3], %[lo], %[h3]; add %[lo], %[r3]; adc $0, %[h3];" SPLIT_TOP(h3) \
    "mulx %[h0], %[lo], %[hi]; xor %k[h0], %k[h0];" \
    "adox %[lo], %[r0]; adcx %[h3], %[r0]; adcx %[hi], %[r1];" \
    ADD_PRODUCT(h1, r1, r2) ADD_PRODUCT(h2, r2, r3) "adox %[h0], %[r3]"

GEZI_INLINE gezi_u256 fe_mul(gezi_u256 a, gezi_u256 b)
{
    gezi_u256 r;
    uint64_t lo, hi, h0;
    SPILL(b);

    __asm__(WIDE_PRODUCT REDUCE : PRODUCT_OUTPUTS : SPILLED(b) : "cc");
    return r;
}

GEZI_INLINE gezi_u256 fe_square(gezi_u256 a)
{
    gezi_u256 r = {{a.limb[0]}};
    uint64_t lo, hi, h0, h1, h2;

    __asm__(WIDE_SQUARE REDUCE : SQUARE_OUTPUTS : SQUARE_INPUTS : "rdx", "cc");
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
            SPLIT_TOP(hi) "add %[hi], %[r0]; adc $0, %[r1]; adc $0, %[r2]; adc $0, %[r3]"
            : LIMBS_OF(r, "=&r", r), [lo] "=&r"(lo), [hi] "=&r"(hi) : LIMBS_OF(a, "rm", a) : "rdx", "cc");
    return r;
}
/* clang-format on */
