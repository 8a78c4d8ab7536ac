/*
 * Pieces of assembly for 256-bit products with MULX and ADX, whose two carry chains run side by
 * side (Oliveira, Lopez, Hisil, Faz-Hernandez and Rodriguez-Henriquez, "How to (pre-)compute a
 * ladder").
 */
#pragma once

#include "curve/u256.h"

/* clang-format off */
#define LIMBS_OF(name, constraint, x) \
    [name##0] constraint((x).limb[0]), [name##1] constraint((x).limb[1]), \
    [name##2] constraint((x).limb[2]), [name##3] constraint((x).limb[3])

/* Operands in memory, each on its own: gcc copies a whole struct with loads too wide to forward. */
#define SPILL(x) const uint64_t x##0 = (x).limb[0], x##1 = (x).limb[1], x##2 = (x).limb[2], x##3 = (x).limb[3]
#define SPILLED(x) [x##0] "m"(x##0), [x##1] "m"(x##1), [x##2] "m"(x##2), [x##3] "m"(x##3)

/* Adds rdx times x to the limbs p and q: the low half on one chain, the high half on the other. */
#define ADD_PRODUCT(x, p, q) "mulx %[" #x "], %[lo], %[hi]; adox %[lo], %[" #p "]; adcx %[hi], %[" #q "];"

/* The same where q is new, which ends both chains. */
#define LAST_PRODUCT(x, p, q) \
    "mulx %[" #x "], %[lo], %[" #q "]; adox %[lo], %[" #p "]; mov $0, %k[lo];" \
    "adcx %[lo], %[" #q "]; adox %[lo], %[" #q "];"

#define ROW(factor, p, q, r, s, t) \
    "mov %[" #factor "], %%rdx; xor %k[lo], %k[lo];" \
    ADD_PRODUCT(a0, p, q) ADD_PRODUCT(a1, q, r) ADD_PRODUCT(a2, r, s) LAST_PRODUCT(a3, s, t)

#define PRODUCT_OUTPUTS LIMBS_OF(r, "=&r", r), LIMBS_OF(h, "=&r", high), [lo] "=&r"(lo), [hi] "=&r"(hi)

/* Doubles the cross terms in p and q on one chain, and adds the square of x on the other. */
#define ADD_SQUARE(x, p, q) \
    "mov %[" #x "], %%rdx; mulx %%rdx, %[lo], %[hi];" \
    "adcx %[" #p "], %[" #p "]; adox %[lo], %[" #p "]; adcx %[" #q "], %[" #q "]; adox %[hi], %[" #q "];"

/* These leave the low half in r and the high half in h. */
#define WIDE_PRODUCT \
    "mov %[b0], %%rdx; mulx %[a0], %[r0], %[r1];" \
    "mulx %[a1], %[lo], %[r2]; add %[lo], %[r1];" \
    "mulx %[a2], %[lo], %[r3]; adc %[lo], %[r2];" \
    "mulx %[a3], %[lo], %[h0]; adc %[lo], %[r3]; adc $0, %[h0];" \
    ROW(b1, r1, r2, r3, h0, h1) ROW(b2, r2, r3, h0, h1, h2) ROW(b3, r3, h0, h1, h2, h3)

#define WIDE_SQUARE \
    "mov %[a0], %%rdx; mulx %[a1], %[r1], %[r2];" \
    "mulx %[a2], %[lo], %[r3]; add %[lo], %[r2];" \
    "mulx %[a3], %[lo], %[h0]; adc %[lo], %[r3];" \
    "mov %[a3], %%rdx; mulx %[a1], %[lo], %[h1]; adc %[lo], %[h0];" \
    "mulx %[a2], %[lo], %[h2]; adc %[lo], %[h1]; adc $0, %[h2];" \
    "mov %[a1], %%rdx; mulx %[a2], %[lo], %[hi];" \
    "add %[lo], %[r3]; adc %[hi], %[h0]; adc $0, %[h1]; adc $0, %[h2];" \
    "xor %k[h3], %k[h3]; mov %[a0], %%rdx; mulx %%rdx, %[r0], %[hi];" \
    "adcx %[r1], %[r1]; adox %[hi], %[r1];" \
    ADD_SQUARE(a1, r2, r3) ADD_SQUARE(a2, h0, h1) ADD_SQUARE(a3, h2, h3)
/* clang-format on */
