#include "arch/x86/kernels.h"

const gezi_poly16_kernels gezi_poly16_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = GEZI_POLY16_KERNELS(portable),
    [GEZI_AVX2] = GEZI_POLY16_KERNELS(avx2),
    [GEZI_AVX512] = GEZI_POLY16_KERNELS(avx512),
};
