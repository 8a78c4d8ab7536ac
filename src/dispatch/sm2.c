#include "arch/x86/kernels.h"

const gezi_sm2_kernels gezi_sm2_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = {GEZI_SM2(GEZI_ENTRY, gezi_sm2_portable)},
    [GEZI_AVX2] = {GEZI_SM2(GEZI_ENTRY, gezi_sm2_adx)},
    [GEZI_AVX512] = {gezi_sm2_avx512_base, gezi_sm2_avx512_base_vartime, gezi_sm2_avx512_multiply,
                     gezi_sm2_avx512_multiply, gezi_sm2_adx_add},
};
