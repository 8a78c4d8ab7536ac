#include "arch/avx2/vector.h"

/* Four lanes cost less than two scalar permutations. */
void gezi_keccak_avx2_permute(gezi_keccak_state *const states[], size_t count)
{
    if (count == 1) {
        gezi_keccak_bmi_x1(states[0]);
    } else {
        gezi_keccak_avx2_x4(states);
    }
}

void gezi_keccak_avx2_absorb(uint8_t *part, const uint8_t *input, size_t len)
{
    const size_t vectors = len / sizeof(vec);
    const size_t done = vectors * sizeof(vec);

    for (size_t i = 0; i < vectors; i++) {
        vec_store(part, i, vec_load(part, i) ^ vec_load(input, i));
    }
    gezi_keccak_portable_absorb(part + done, input + done, len - done);
}
