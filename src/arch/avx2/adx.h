/*
 * Pieces of assembly for 256-bit products with MULX and ADX, whose two carry chains run side by
 * side (Oliveira, Lopez, Hisil, Faz-Hernandez and Rodriguez-Henriquez, "How to (pre-)compute a
 * ladder").
 */
#pragma once

#include "base/u256.h"

/* clang-format off */
#define LIMBS_OF(name, constraint, x) \
    [name##0] constraint((x).limb[0]), [name##1] constraint((x).limb[1]), \
    [name##2] constraint((x).limb[2]), [name##3] constraint((x).limb[3])

/* Operands in memory, each on its own: gcc copies a whole struct with loads too wide to forward. */
#define SPILL(x) const uint64_t x##0 = (x).limb[0], x##1 = (x).limb[1], x##2 = (x).limb[2], x##3 = (x).limb[3]
#define SPILLED(x) [x##0] "m"(x##0), [x##1] "m"(x##1), [x##2] "m"(x##2), [x##3] "m"(x##3)

/* Adds rdx times x to the limbs p and q: the low half on one chain, the high half on the other. */
#define ADD_PRODUCT(x, p, q) "mulx %[" #x "], %[lo], %[hi]; adox %[lo], %[" #p "]; adcx %[hi], %[" #q "];"

/* The same where q is zero, which ends both chains. */
#define LAST_PRODUCT(x, p, q) \
    "mulx %[" #x "], %[lo], %[hi]; adox %[lo], %[" #p "]; adcx %[" #q "], %[hi]; adox %[hi], %[" #q "];"

/* t holds the factor, and then the row's top limb. */
#define ROW(p, q, r, s, t) \
    "mov %[" #t "], %%rdx; xor %k[" #t "], %k[" #t "];" \
    ADD_PRODUCT(b0, p, q) ADD_PRODUCT(b1, q, r) ADD_PRODUCT(b2, r, s) LAST_PRODUCT(b3, s, t)

/* Doubles the cross terms in p and q on one chain, and adds the square of x on the other. */
#define ADD_SQUARE(x, p, q) \
    "mov %[" #x "], %%rdx; mulx %%rdx, %[lo], %[hi];" \
    "adcx %[" #p "], %[" #p "]; adox %[lo], %[" #p "]; adcx %[" #q "], %[" #q "]; adox %[hi], %[" #q "];"

/* These leave the low half in r and the high half in h. a comes in rdx, h1, h2 and h3. */
#define WIDE_PRODUCT \
    "mulx %[b0], %[r0], %[r1];" \
    "mulx %[b1], %[lo], %[r2]; add %[lo], %[r1];" \
    "mulx %[b2], %[lo], %[r3]; adc %[lo], %[r2];" \
    "mulx %[b3], %[lo], %[h0]; adc %[lo], %[r3]; adc $0, %[h0];" \
    ROW(r1, r2, r3, h0, h1) ROW(r2, r3, h0, h1, h2) ROW(r3, h0, h1, h2, h3)

#define PRODUCT_OUTPUTS \
    LIMBS_OF(r, "=&r", r), [lo] "=&r"(lo), [hi] "=&r"(hi), [h0] "=&r"(h0), "+&d"(a.limb[0]), \
    [h1] "+&r"(a.limb[1]), [h2] "+&r"(a.limb[2]), [h3] "+&r"(a.limb[3])

/* a comes in r0, a1, a2 and h3. */
#define WIDE_SQUARE \
    "mov %[r0], %%rdx; mulx %[a1], %[r1], %[r2];" \
    "mulx %[a2], %[lo], %[r3]; add %[lo], %[r2];" \
    "mulx %[h3], %[lo], %[h0]; adc %[lo], %[r3];" \
    "mov %[h3], %%rdx; mulx %[a1], %[lo], %[h1]; adc %[lo], %[h0];" \
    "mulx %[a2], %[lo], %[h2]; adc %[lo], %[h1]; adc $0, %[h2];" \
    "mov %[a1], %%rdx; mulx %[a2], %[lo], %[hi];" \
    "add %[lo], %[r3]; adc %[hi], %[h0]; adc $0, %[h1]; adc $0, %[h2];" \
    "mov %[r0], %%rdx; mulx %%rdx, %[r0], %[hi]; xor %k[lo], %k[lo];" \
    "adcx %[r1], %[r1]; adox %[hi], %[r1];" \
    ADD_SQUARE(a1, r2, r3) ADD_SQUARE(a2, h0, h1) \
    "mov %[h3], %%rdx; mulx %%rdx, %[lo], %[h3]; adcx %[h2], %[h2]; adox %[lo], %[h2];" \
    "mov $0, %k[lo]; adcx %[lo], %[h3]; adox %[lo], %[h3];"

#define SQUARE_OUTPUTS \
    [r0] "+&r"(r.limb[0]), [r1] "=&r"(r.limb[1]), [r2] "=&r"(r.limb[2]), [r3] "=&r"(r.limb[3]), \
    [h0] "=&r"(h0), [h1] "=&r"(h1), [h2] "=&r"(h2), [h3] "+&r"(a.limb[3]), [lo] "=&r"(lo), [hi] "=&r"(hi)
#define SQUARE_INPUTS [a1] "r"(a.limb[1]), [a2] "r"(a.limb[2])
/* clang-format on */
