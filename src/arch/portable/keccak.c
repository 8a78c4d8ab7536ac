/* Keccak-f1600 in portable C (FIPS 202, section 3). */
#include "kernels/keccak.h"

#include "base/bytes.h"
#include "generated/portable/keccak_tables.h"

GEZI_INLINE uint64_t rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (-bits & 63);
}

/* Unrolled, so that every index and rotation is a constant. */
GEZI_INLINE void one_round(uint8_t *restrict out, const uint8_t *restrict in, uint64_t constant)
{
    uint64_t parity[5] = {0};
    uint64_t effect[5];

    GEZI_UNROLL
    for (size_t i = 0; i < 25; i++) {
        parity[i % 5] ^= gezi_load64(in + 8 * i);
    }
    GEZI_UNROLL
    for (size_t x = 0; x < 5; x++) {
        effect[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
    }
    GEZI_UNROLL
    for (size_t first = 0; first < 25; first += 5) {
        uint64_t row[5];

        GEZI_UNROLL
        for (size_t x = 0; x < 5; x++) {
            const size_t source = keccak_pi_source[first + x];

            row[x] = rotate(gezi_load64(in + 8 * source) ^ effect[source % 5],
                            keccak_rho_offset[first + x]);
        }
        GEZI_UNROLL
        for (size_t x = 0; x < 5; x++) {
            const uint64_t chi = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);

            gezi_store64(out + 8 * (first + x), first + x == 0 ? chi ^ constant : chi);
        }
    }
}

void gezi_keccak_portable_permute(gezi_keccak_state *const states[], size_t count)
{
    gezi_keccak_state other;
    uint8_t *in = (uint8_t *)states[0];
    uint8_t *out = (uint8_t *)&other;

    (void)count;
    /* The number of rounds is even, so the last one writes the caller's state. */
    for (size_t round = 0; round < GEZI_COUNT(keccak_round_constants); round++) {
        uint8_t *const spent = in;

        one_round(out, in, keccak_round_constants[round]);
        in = out;
        out = spent;
    }
}

void gezi_keccak_portable_absorb(uint8_t *part, const uint8_t *input, size_t len)
{
    size_t i = 0;

    for (; i + 8 <= len; i += 8) {
        gezi_store64(part + i, gezi_load64(part + i) ^ gezi_load64(input + i));
    }
    for (; i < len; i++) {
        part[i] ^= input[i];
    }
}
