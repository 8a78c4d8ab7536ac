#include "arch/x86/kernels.h"

const gezi_ring16_kernels gezi_q3329_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = GEZI_RING16_KERNELS(q3329, portable),
    [GEZI_AVX2] = GEZI_RING16_KERNELS(q3329, avx2),
    [GEZI_AVX512] = GEZI_RING16_KERNELS(q3329, avx512),
};
