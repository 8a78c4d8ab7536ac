/*
 * Keccak in AVX-512. absorb is inherited from AVX2 on purpose: the permutations move states 32
 * bytes at a time, so wider loads would stall.
 */
#include "arch/x86/kernels.h"
#include "arch/x86/wake.h"

/* On Zen 5 four lanes would be no faster than eight. */
static void permute_on_zen5(gezi_keccak_state *const states[], size_t count)
{
    if (count == 1) {
        gezi_keccak_zen5_x1(states[0]);
    } else {
        gezi_keccak_zen5_x8(states);
    }
}

/* Narrower registers need less transposing, and have more ports on Intel cores and Zen 4. */
void gezi_keccak_avx512bw_permute(gezi_keccak_state *const states[], size_t count)
{
    if (gezi_cpu_get().zen5) {
        permute_on_zen5(states, count);
    } else if (count == 1) {
        gezi_keccak_avx512_x1(states[0]);
    } else if (count <= 4) {
        gezi_keccak_avx512_x4(states);
    } else {
        gezi_keccak_avx512_x8(states);
    }
}

void gezi_keccak_avx512bw_keep_awake(void)
{
    wake_multipliers512();
}
