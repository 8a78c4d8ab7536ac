/* The contract of the ChaCha20 kernels, which are constant time. */
#pragma once

#include "kernels/poly1305.h"

/*
 * Up to this many blocks, one call is faster than a call for the first and one for the rest. With
 * vectors, it is twice the number of lanes.
 */
#if GEZI_X86_BACKENDS
#define GEZI_CHACHA20_CHEAP_BLOCKS (GEZI_CHOSEN >= GEZI_AVX512BW ? 32 : 16)
enum { GEZI_CHACHA20_MAX_CHEAP_BLOCKS = 32 };
#else
#define GEZI_CHACHA20_CHEAP_BLOCKS (GEZI_SIMD ? 8 : 1)
enum { GEZI_CHACHA20_MAX_CHEAP_BLOCKS = GEZI_CHACHA20_CHEAP_BLOCKS };
#endif

/*
 * XORs len bytes with the key stream from block `counter` on (RFC 8439, section 2.4). The counter
 * wraps modulo 2^32. out may equal in.
 */
typedef void gezi_chacha20_xor_stream(uint8_t *out, const uint8_t *in, size_t len,
                                      const uint8_t key[32], const uint8_t nonce[12],
                                      uint32_t counter);

enum { GEZI_CHACHA20_STRIDE = 1024 };

/*
 * The same from block 1 on, where len is a positive multiple of GEZI_CHACHA20_STRIDE. It also gives
 * the ciphertext to Poly1305, so that a back end can overlap the two.
 */
typedef void gezi_chacha20_xor_and_absorb(uint8_t *out, const uint8_t *in, size_t len,
                                          const uint8_t key[32], const uint8_t nonce[12],
                                          gezi_poly1305 *mac, bool decrypts);

typedef struct {
    gezi_chacha20_xor_stream *xor_stream;
    gezi_chacha20_xor_and_absorb *xor_and_absorb;
} gezi_chacha20_kernels;

#include "generated/dispatch/chacha20.h"
