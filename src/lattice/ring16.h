/*
 * The contract of the kernels for a ring Z_q[x]/(x^256 + 1) with a 16-bit q and a seven-layer NTT.
 * All but the uniform sampler are constant time.
 *
 * The order, scaling and range of NTT-domain values belong to the back end, so the kernels that
 * touch them are replaced as a group, and compared through export.
 */
#pragma once

#include "hash/sponge.h"
#include "lattice/poly16.h"

enum { GEZI_MAX_DOT_LENGTH = 4, GEZI_MAX_COMPRESSED_BITS = 11, GEZI_COMPRESS_LIMIT = 1 << 14 };

/* An element in the NTT domain. */
typedef struct {
    int16_t opaque[GEZI_N];
} gezi_ntt16;

/* The same, with the work done that every product with it would repeat. */
typedef struct {
    int16_t opaque[GEZI_X86_BACKENDS ? 2 * GEZI_N : GEZI_N];
} gezi_factor16;

/* Room for a polynomial that is transformed in place. */
typedef union {
    gezi_poly16 poly;
    gezi_ntt16 ntt;
} gezi_element16;

/* The NTT (FIPS 203, Algorithm 9) of coefficients in (-q, q). */
typedef void gezi_ring16_ntt(gezi_element16 *element);

/* Its inverse (Algorithm 10), on a result of dot. Gives coefficients in (-q, q). */
typedef void gezi_ring16_inverse(gezi_element16 *element);

/* Takes any NTT-domain value. */
typedef void gezi_ring16_factor(gezi_factor16 *out, const gezi_ntt16 *in);

/*
 * out = addend + a[0] b[0] + ... (Algorithm 11), for 1 <= length <= GEZI_MAX_DOT_LENGTH. Each a
 * comes from uniform or import. addend is NULL or any NTT-domain value, and may be out.
 */
typedef void gezi_ring16_dot(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                             const gezi_factor16 *b, size_t length);

/* Reads the standard's bytes (Algorithm 6), modulo q. Returns whether all were below q already. */
typedef bool gezi_ring16_import(gezi_ntt16 *out, const uint8_t *bytes);

/* Writes the standard's bytes (Algorithm 5) of any NTT-domain value. */
typedef void gezi_ring16_export(uint8_t *bytes, const gezi_ntt16 *in);

/*
 * Rounds each coefficient to 1 <= bits <= GEZI_MAX_COMPRESSED_BITS (equation 4.7) and packs them
 * into 32 * bits bytes. Coefficients are below GEZI_COMPRESS_LIMIT in magnitude.
 */
typedef void gezi_ring16_compress(uint8_t *bytes, const gezi_poly16 *in, size_t bits);

/* The way back (equation 4.8), to [0, q). */
typedef void gezi_ring16_decompress(gezi_poly16 *out, const uint8_t *bytes, size_t bits);

typedef struct {
    gezi_ring16_ntt *ntt;
    gezi_ring16_inverse *inverse;
    gezi_ring16_factor *factor;
    gezi_ring16_dot *dot;
    /* Fills a gezi_ntt16 from SHAKE128 by rejection (Algorithm 7). GEZI_N are missing at first. */
    gezi_sink *uniform_vartime;
    gezi_ring16_import *import;
    gezi_ring16_export *export;
    gezi_ring16_compress *compress;
    gezi_ring16_decompress *decompress;
} gezi_ring16_kernels;

/* Declares one back end's kernels for one ring. */
#define GEZI_RING16_DECLARE(ring, backend)                                                         \
    gezi_ring16_ntt gezi_##ring##_##backend##_ntt;                                                 \
    gezi_ring16_inverse gezi_##ring##_##backend##_inverse;                                         \
    gezi_ring16_factor gezi_##ring##_##backend##_factor;                                           \
    gezi_ring16_dot gezi_##ring##_##backend##_dot;                                                 \
    gezi_sink gezi_##ring##_##backend##_uniform_vartime;                                           \
    gezi_ring16_import gezi_##ring##_##backend##_import;                                           \
    gezi_ring16_export gezi_##ring##_##backend##_export;                                           \
    gezi_ring16_compress gezi_##ring##_##backend##_compress;                                       \
    gezi_ring16_decompress gezi_##ring##_##backend##_decompress

/* The table of a back end that replaces them all. */
#define GEZI_RING16_KERNELS(ring, backend)                                                         \
    {                                                                                              \
        .ntt = gezi_##ring##_##backend##_ntt,                                                      \
        .inverse = gezi_##ring##_##backend##_inverse,                                              \
        .factor = gezi_##ring##_##backend##_factor,                                                \
        .dot = gezi_##ring##_##backend##_dot,                                                      \
        .uniform_vartime = gezi_##ring##_##backend##_uniform_vartime,                              \
        .import = gezi_##ring##_##backend##_import,                                                \
        .export = gezi_##ring##_##backend##_export,                                                \
        .compress = gezi_##ring##_##backend##_compress,                                            \
        .decompress = gezi_##ring##_##backend##_decompress,                                        \
    }

/* The ring of ML-KEM, whose wire format has 12 bits for each value. */
enum { GEZI_Q3329_BYTES = 384 };
extern const gezi_ring16_kernels gezi_q3329_backends[GEZI_BACKENDS];
GEZI_RING16_DECLARE(q3329, portable);
