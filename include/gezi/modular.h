/*
 * Primes, roots, and arithmetic on arrays modulo any q from 2 to 2^62.
 *
 * An array of residues holds `count` unsigned words of mod->word_len bytes, in the processor's byte
 * order, each below q: a larger one fails with GEZI_ERR_UNREDUCED. An output may be the same array
 * as an input of the same type. Array calls are constant time in the words, but not in q.
 */
#ifndef GEZI_MODULAR_H
#define GEZI_MODULAR_H

#include <gezi/common.h>

/* ---- Number theory, for public numbers ---- */

/* 1 or 0, and never wrong. */
GEZI_API int gezi_is_prime(uint64_t number);

/*
 * The largest `count` primes of exactly 2 <= bits <= 62 bits that are 1 modulo 2n, largest first.
 * They give a ring of degree n, a power of two, its full transform.
 */
GEZI_CHECKED gezi_status gezi_ntt_primes(uint64_t *primes, size_t count, unsigned bits, size_t n);

/* The least generator g of the units modulo a prime q. */
GEZI_CHECKED gezi_status gezi_primitive_root(uint64_t *root, uint64_t q);

/* g^((q - 1) / order), whose order is exactly that. */
GEZI_CHECKED gezi_status gezi_root_of_unity(uint64_t *root, uint64_t order, uint64_t q);

/* ---- Arrays ---- */

/* Read-only once gezi_mod_init has filled it. It may be copied, and shared by threads. */
typedef struct {
    uint64_t q;
    size_t word_len; /* 2 for q up to 2^14, 4 up to 2^30, and else 8 */
    size_t bits;     /* of q - 1 */
    uint64_t opaque[8];
} gezi_mod;

GEZI_CHECKED gezi_status gezi_mod_init(gezi_mod *mod, uint64_t q);

typedef enum {
    GEZI_FROM_INT64 = 0,
    GEZI_FROM_UINT64 = 1,
    GEZI_FROM_SIGNED_WORDS = 2, /* of word_len bytes */
    GEZI_FROM_UNSIGNED_WORDS = 3
} gezi_integers;

/* The residues of any integers. */
GEZI_CHECKED gezi_status gezi_mod_reduce(const gezi_mod *mod, void *out, const void *in,
                                         size_t count, gezi_integers type);

/* The way back, to [lowest, lowest + q). -q < lowest <= 0; for centred values it is -(q / 2). */
GEZI_CHECKED gezi_status gezi_mod_lift(const gezi_mod *mod, int64_t *out, const void *in,
                                       size_t count, int64_t lowest);

GEZI_CHECKED gezi_status gezi_mod_add(const gezi_mod *mod, void *out, const void *a, const void *b,
                                      size_t count);
GEZI_CHECKED gezi_status gezi_mod_sub(const gezi_mod *mod, void *out, const void *a, const void *b,
                                      size_t count);

/* Word by word, with Barrett reduction. */
GEZI_CHECKED gezi_status gezi_mod_mul(const gezi_mod *mod, void *out, const void *a, const void *b,
                                      size_t count);

/* Each word times one residue, which may be secret, by Shoup's faster method. */
GEZI_CHECKED gezi_status gezi_mod_scale(const gezi_mod *mod, void *out, const void *in,
                                        size_t count, uint64_t factor);

/* x 2^bits / q rounded, modulo 2^bits, for 2 <= 2^bits <= q. Halves round up, as in FIPS 203. */
GEZI_CHECKED gezi_status gezi_mod_compress(const gezi_mod *mod, void *out, const void *in,
                                           size_t count, unsigned bits);

/* y q / 2^bits rounded, for y below 2^bits. */
GEZI_CHECKED gezi_status gezi_mod_decompress(const gezi_mod *mod, void *out, const void *in,
                                             size_t count, unsigned bits);

#define GEZI_PACKED_LEN(count, bits) ((count) / 8 * (bits) + ((count) % 8 * (bits) + 7) / 8)

/* Words below 2^bits, lowest bit first, and then zeros to fill a byte. 1 <= bits <= mod->bits. */
GEZI_CHECKED gezi_status gezi_mod_pack(const gezi_mod *mod, uint8_t *bytes, size_t bytes_len,
                                       const void *in, size_t count, unsigned bits);

/* Takes only what gezi_mod_pack could have written. */
GEZI_CHECKED gezi_status gezi_mod_unpack(const gezi_mod *mod, void *out, size_t count,
                                         const uint8_t *bytes, size_t bytes_len, unsigned bits);

#endif
