/*
 * Z_q[x]/(x^n + 1), for n a power of two from 2 to 2^17 and any q from 2 to 2^62.
 *
 * An element is an array of n residues as in modular.h, the constant term first. Add, subtract,
 * scale, compress and pack elements with the calls there, on &ring->mod. The calls here take
 * `count` elements in a row, and are constant time. An output may be the same array as an input.
 *
 * Each thread brings its own workspace, of at least gezi_ring_work_len bytes. It is left holding
 * intermediate values: gezi_wipe it when you have done with secrets.
 */
#ifndef GEZI_RING_H
#define GEZI_RING_H

#include <gezi/modular.h>

#define GEZI_RING_MAX_N 131072
#define GEZI_RING_MAX_COLUMNS 4096

typedef enum {
    GEZI_RING_FULL_NTT = 0,       /* q is prime, and 1 modulo 2n */
    GEZI_RING_INCOMPLETE_NTT = 1, /* q is prime, and 1 modulo 2n / d, for d <= 16 and d < n */
    GEZI_RING_CRT = 2             /* any other q: exact products modulo auxiliary primes */
} gezi_ring_method;

/* Immutable, so threads may share it. Only gezi_ring_create makes one. */
typedef struct {
    gezi_mod mod;
    size_t n;
    gezi_ring_method method;
    size_t block;  /* the least such d, which is 1 for a full transform; 0 without a transform */
    uint64_t root; /* the least residue of order 2n / d; 0 without a transform */
} gezi_ring;

/* Allocates the ring's tables, once n and q have passed their checks. */
GEZI_CHECKED gezi_status gezi_ring_create(gezi_ring **ring, size_t n, uint64_t q);
GEZI_API void gezi_ring_free(gezi_ring *ring);

/* columns is 1, except for gezi_ring_matvec. Gives 0 for arguments that no call accepts. */
GEZI_API size_t gezi_ring_work_len(const gezi_ring *ring, size_t columns);

GEZI_CHECKED gezi_status gezi_ring_mul(const gezi_ring *ring, void *out, const void *a,
                                       const void *b, size_t count, void *work, size_t work_len);

/* The matrix is stored by rows, and out has `rows` elements. out may be the vector. */
GEZI_CHECKED gezi_status gezi_ring_matvec(const gezi_ring *ring, void *out, const void *matrix,
                                          const void *vector, size_t rows, size_t columns,
                                          void *work, size_t work_len);

/* ---- These need a transform, and fail with GEZI_ERR_NOT_PRIME or GEZI_ERR_NO_TRANSFORM ---- */

/* Fails with GEZI_ERR_NOT_INVERTIBLE if any element has no inverse. Only that fact is public. */
GEZI_CHECKED gezi_status gezi_ring_invert(const gezi_ring *ring, void *out, const void *in,
                                          size_t count, void *work, size_t work_len);

/*
 * Words d i to d i + d - 1 are the remainder modulo x^d - root^(2 r + 1), where r is i with its
 * log2(n / d) bits reversed. For q = 3329 and 8380417 that is the NTT of FIPS 203 and 204.
 */
GEZI_CHECKED gezi_status gezi_ring_ntt(const gezi_ring *ring, void *out, const void *in,
                                       size_t count, void *work, size_t work_len);
GEZI_CHECKED gezi_status gezi_ring_inverse_ntt(const gezi_ring *ring, void *out, const void *in,
                                               size_t count, void *work, size_t work_len);

/* The transform of a product, from those of its factors. */
GEZI_CHECKED gezi_status gezi_ring_pointwise(const gezi_ring *ring, void *out, const void *a,
                                             const void *b, size_t count, void *work,
                                             size_t work_len);

#endif
