#include "arch/x86/kernels.h"

/* Processors have the SHA extensions or not, whatever their vectors. */
static void compress(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    const gezi_cpu cpu = gezi_cpu_get();

    if (cpu.sha) {
        gezi_sha256_x86_compress(state, blocks, count);
    } else {
        gezi_sha256_portable_compress(state, blocks, count);
    }
}

const gezi_sha256_kernels gezi_sha256_backends[GEZI_BACKENDS] = {
    [GEZI_PORTABLE] = {gezi_sha256_portable_compress},
    [GEZI_AVX2] = {compress},
    [GEZI_AVX512] = {compress},
};
