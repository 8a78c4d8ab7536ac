/* The contract of the Keccak kernels. Only the sponge calls them. */
#pragma once

#include "base/backend.h"

enum { GEZI_KECCAK_BYTES = 200, GEZI_KECCAK_MAX_LANES = 8 };

/* Between calls a state is the byte string of FIPS 202, whichever back end permutes it. */
typedef struct {
    _Alignas(8) uint8_t bytes[GEZI_KECCAK_BYTES];
} gezi_keccak_state;

/*
 * Applies Keccak-f1600 once to each of the first count states, 1 <= count <= lanes. If count > 1,
 * the array has lanes entries and the unused ones repeat the first. So a kernel may be wider than
 * count, provided that it reads all its states before it writes any.
 */
typedef void gezi_keccak_permute(gezi_keccak_state *const states[], size_t count);

/* Adds len bytes of input to a part of a state. */
typedef void gezi_keccak_absorb(uint8_t *part, const uint8_t *input, size_t len);

typedef struct {
    size_t lanes; /* how many states permute takes at once */
    gezi_keccak_permute *permute;
    gezi_keccak_absorb *absorb;
} gezi_keccak_kernels;

extern const gezi_keccak_kernels gezi_keccak_backends[GEZI_BACKENDS];

enum { gezi_keccak_portable_lanes = 1 };
gezi_keccak_permute gezi_keccak_portable_permute;
gezi_keccak_absorb gezi_keccak_portable_absorb;

/* How many states are worth permuting together. On half-width processors eight cost twice four. */
GEZI_INLINE size_t gezi_keccak_lanes(void)
{
#if GEZI_X86_BACKENDS
    const gezi_cpu cpu = gezi_cpu_get();

    if (cpu.half_width && cpu.chosen == GEZI_AVX512) {
        return 4;
    }
#endif
    return GEZI_KERNEL(keccak, lanes);
}
