#include "arch/x86/kernels.h"

const gezi_curve25519_kernels gezi_curve25519_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = {GEZI_CURVE25519(GEZI_ENTRY, gezi_curve25519_portable)},
    [GEZI_AVX2] = {GEZI_CURVE25519(GEZI_ENTRY, gezi_curve25519_adx)},
    [GEZI_AVX512] = {gezi_curve25519_avx512_ladder, gezi_curve25519_avx512_base,
                     gezi_curve25519_avx512_recommit_vartime, gezi_curve25519_avx512_decode_vartime,
                     gezi_curve25519_adx_encode},
};
