#include "arch/x86/kernels.h"

const gezi_keccak_kernels gezi_keccak_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = {gezi_keccak_portable_lanes, gezi_keccak_portable_permute,
                       gezi_keccak_portable_absorb},
    [GEZI_AVX2] = {4, gezi_keccak_avx2_permute, gezi_keccak_avx2_absorb},
    /* The permutations move states 32 bytes at a time, so wider loads here would stall. */
    [GEZI_AVX512] = {8, gezi_keccak_avx512_permute, gezi_keccak_avx2_absorb},
};
