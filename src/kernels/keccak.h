/* The contract of the Keccak kernels. Only the sponge calls them. */
#pragma once

#include "kernels/dispatch.h"

enum { GEZI_KECCAK_BYTES = 200, GEZI_KECCAK_MAX_LANES = 8 };

/* The bytes in a block of each function of FIPS 202. */
enum {
    GEZI_SHAKE128_RATE = 168,
    GEZI_SHAKE256_RATE = 136,
    GEZI_SHA3_256_RATE = 136,
    GEZI_SHA3_512_RATE = 72,
};

/*
 * Takes one block of output towards target, which lacks `missing` items, and returns what it still
 * lacks. The block is the start of a state, all of which may be read.
 */
typedef size_t gezi_sink(void *target, size_t missing, const uint8_t *block);

/*
 * Between calls a state is the byte string of FIPS 202. But the Cortex-M4 keeps it interleaved, and
 * there `bytes` is a window: it holds the input that is not yet taken in, or the output on show.
 */
typedef struct {
#if GEZI_CORTEX_M4
    _Alignas(8) uint8_t bytes[168];
    uint32_t interleaved[GEZI_KECCAK_BYTES / 4];
#else
    _Alignas(8) uint8_t bytes[GEZI_KECCAK_BYTES];
#endif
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

enum { gezi_keccak_portable_lanes = 1, gezi_keccak_avx2_lanes = 4, gezi_keccak_avx512_lanes = 8 };

/* The Kunpeng 920's vectors would hold its scalars back. */
#define gezi_keccak_a64_lanes                                                                      \
    ((size_t)(gezi_cpu_get().sha3 ? 2 : gezi_cpu_get().slow_shifts ? 1 : 3))

size_t gezi_keccak_rvv_count_lanes(void);
#define gezi_keccak_rvv_lanes gezi_keccak_rvv_count_lanes()

#include "generated/dispatch/keccak.h"

#if GEZI_CORTEX_M4

/* Adds at least that many 64-bit words of the window to the state, and zeroes them. */
void gezi_keccak_m4_take_in(gezi_keccak_state *state, size_t words);
void gezi_keccak_m4_give_out(gezi_keccak_state *state, size_t words);

/* Where each word's bit 63 lies in its odd half. */
extern const uint32_t gezi_keccak_m4_top_bits[];

/* Ends a block of input, which is zero from len on. */
GEZI_INLINE void gezi_keccak_take_in(gezi_keccak_state *state, size_t len)
{
    gezi_keccak_m4_take_in(state, (len + 7) / 8);
}

/* Adds the last bit of a block. */
GEZI_INLINE void gezi_keccak_close(gezi_keccak_state *state, size_t rate)
{
    state->interleaved[rate / 4 - 1] ^= gezi_keccak_m4_top_bits[rate / 8 - 1];
}

/* Puts a block of output in `bytes`. */
GEZI_INLINE void gezi_keccak_give_out(gezi_keccak_state *state, size_t rate)
{
    gezi_keccak_m4_give_out(state, rate / 8);
}

#else

#define gezi_keccak_take_in(state, len) ((void)0)
#define gezi_keccak_close(state, rate) ((void)((state)->bytes[(rate) - 1] ^= 0x80))
#define gezi_keccak_give_out(state, rate) ((void)0)

#endif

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
