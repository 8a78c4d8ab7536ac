#include "arch/riscv/fields.h"

#include "base/bytes.h"

/* With eta = 2, each nibble of a word becomes its coefficient, in two's complement. */
void gezi_poly16_rv_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    const uint32_t low_pairs = 0x33333333, signs = 0x88888888;

    if (eta != 2) {
        gezi_poly16_portable_binomial(out, bytes, eta);
        return;
    }
    for (int16_t *c = out->c; c != out->c + GEZI_N; c += 8, bytes += 4) {
        const uint32_t word = gezi_load32(bytes), sums = word - (word >> 1 & 0x55555555);
        const uint32_t nibbles = ((sums & low_pairs) + signs - (sums >> 2 & low_pairs)) ^ signs;

        EACH_OF (k, 8) {
            c[k] = (int16_t)((int32_t)(nibbles << (28 - 4 * k)) >> 28);
        }
    }
}

#if GEZI_RISCV_VECTORS

void gezi_poly16_rvv_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    if (eta == 2) {
        gezi_rvv_binomial_2(out, bytes);
    } else {
        gezi_poly16_portable_binomial(out, bytes, eta);
    }
}

#endif
