/* The arithmetic of arch/portable/field_sm2.h with MULX and ADX, and a reduction shaped to the
 * modulus. */
#pragma once

#include "arch/avx2/adx.h"

/* clang-format off */
static const uint64_t p1 = 0xFFFFFFFF00000000, p3 = 0xFFFFFFFEFFFFFFFF; /* p0 and p2 are -1 */
#define MODULUS [p1] "m"(p1), [p3] "m"(p3)

/*
 * Adds m p to the low half, where m is its lowest limb, and shifts that limb out. (p + 1) / 2^64 is
 * 2^192 - 2^160 - 2^32 + 1, so one product by 2^32 serves (Zhang's thesis, chapter 3).
 */
#define CLEAR_LIMB(m, p, q, r) \
    "mulx %[" #m "], %[lo], %[hi];" \
    "add %[" #m "], %[" #p "]; adc $0, %[" #q "]; adc $0, %[" #r "]; adc $0, %[" #m "];" \
    "sub %[lo], %[" #p "]; sbb %[hi], %[" #q "]; sbb %[lo], %[" #r "]; sbb %[hi], %[" #m "];"

/* Adds h to r, and subtracts p unless that would borrow. It overwrites h and lo. */
#define ADD_AND_REDUCE \
    "xor %k[lo], %k[lo]; add %[h0], %[r0]; adc %[h1], %[r1]; adc %[h2], %[r2]; adc %[h3], %[r3]; adc $0, %[lo];" \
    "mov %[r0], %[h0]; mov %[r1], %[h1]; mov %[r2], %[h2]; mov %[r3], %[h3];" \
    "sub $-1, %[h0]; sbb %[p1], %[h1]; sbb $-1, %[h2]; sbb %[p3], %[h3]; sbb $0, %[lo];" \
    "cmovnc %[h0], %[r0]; cmovnc %[h1], %[r1]; cmovnc %[h2], %[r2]; cmovnc %[h3], %[r3]"

#define MONTGOMERY \
    "movabs $0x100000000, %%rdx;" \
    CLEAR_LIMB(r0, r1, r2, r3) CLEAR_LIMB(r1, r2, r3, r0) CLEAR_LIMB(r2, r3, r0, r1) CLEAR_LIMB(r3, r0, r1, r2) \
    ADD_AND_REDUCE

GEZI_INLINE gezi_u256 fe_add(gezi_u256 a, gezi_u256 b)
{
    uint64_t lo;

    __asm__(ADD_AND_REDUCE : LIMBS_OF(r, "+&r", a), LIMBS_OF(h, "+&r", b), [lo] "=&r"(lo) : MODULUS : "cc");
    return a;
}

GEZI_INLINE gezi_u256 fe_sub(gezi_u256 a, gezi_u256 b)
{
    uint64_t mask, second, last;

    __asm__("sub %[b0], %[r0]; sbb %[b1], %[r1]; sbb %[b2], %[r2]; sbb %[b3], %[r3]; sbb %[m], %[m];"
            "mov %[p1], %[s]; and %[m], %[s]; mov %[p3], %[t]; and %[m], %[t];"
            "add %[m], %[r0]; adc %[s], %[r1]; adc %[m], %[r2]; adc %[t], %[r3]"
            : LIMBS_OF(r, "+&r", a), [m] "=&r"(mask), [s] "=&r"(second), [t] "=&r"(last)
            : LIMBS_OF(b, "rm", b), MODULUS : "cc");
    return a;
}

GEZI_INLINE gezi_u256 fe_mul(gezi_u256 a, gezi_u256 b)
{
    gezi_u256 r;
    uint64_t lo, hi, h0;
    SPILL(b);

    __asm__(WIDE_PRODUCT MONTGOMERY : PRODUCT_OUTPUTS : SPILLED(b), MODULUS : "cc");
    return r;
}

GEZI_INLINE gezi_u256 fe_square(gezi_u256 a)
{
    gezi_u256 r = {{a.limb[0]}};
    uint64_t lo, hi, h0, h1, h2;

    __asm__(WIDE_SQUARE MONTGOMERY : SQUARE_OUTPUTS : SQUARE_INPUTS, MODULUS : "rdx", "cc");
    return r;
}
/* clang-format on */
