/*
 * The contract of the kernels for a ring Z_q[x]/(x^256 + 1) with a 16-bit q and a seven-layer NTT.
 * A complete ring has an eighth layer, which dot undoes: its results serve only dot and inverse.
 * All but the uniform sampler are constant time.
 *
 * The order, scaling and range of NTT-domain values belong to the back end, so the kernels that
 * touch them are replaced as a group, and compared through export.
 */
#pragma once

#include "kernels/keccak.h"
#include "kernels/poly16.h"

enum { GEZI_MAX_DOT_LENGTH = 4, GEZI_MAX_COMPRESSED_BITS = 11, GEZI_COMPRESS_LIMIT = 1 << 14 };

/* An element in the NTT domain. */
typedef struct {
    GEZI_BY_WORDS(int16_t) opaque[GEZI_N];
} gezi_ntt16;

/* The same, with the work done that every product with it would repeat. */
typedef struct {
    GEZI_BY_WORDS(int16_t) opaque[GEZI_SIMD ? 2 * GEZI_N : GEZI_N];
} gezi_factor16;

/* Room for a polynomial that is transformed in place. */
typedef union {
    gezi_poly16 poly;
    gezi_ntt16 ntt;
} gezi_element16;

/* The NTT (FIPS 203, Algorithm 9) of coefficients in (-q, q) or [-4096, 4096]. */
typedef void gezi_ring16_ntt(gezi_element16 *element);

/* Its inverse (Algorithm 10), on a result of dot. Gives coefficients in (-q, q). */
typedef void gezi_ring16_inverse(gezi_element16 *element);

/* Takes any NTT-domain value. In the small profile, out may lie where it does. */
typedef void gezi_ring16_factor(gezi_factor16 *out, const gezi_ntt16 *in);

/*
 * out = addend + a[0] b[0] + ... (Algorithm 11), for 1 <= length <= GEZI_MAX_DOT_LENGTH. Each a
 * comes from uniform or import, or from ntt if the ring is complete or it is the only one. addend
 * is NULL, or out itself with any NTT-domain value. out may also be an only a.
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

/* What a one in a message adds to its coefficient before rounding, and to its field after. */
typedef struct {
    int16_t before, after;
} gezi_bit_weights;

/* compress, with a message of one bit for each coefficient. The sums must be in its range. */
typedef void gezi_ring16_encode(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message,
                                size_t bits, gezi_bit_weights weights);

/* The way back (equation 4.8), to [0, q). */
typedef void gezi_ring16_decompress(gezi_poly16 *out, const uint8_t *bytes, size_t bits);

/*
 * uniform_vartime fills a gezi_ntt16 (Algorithm 7), of which GEZI_N are missing at first. It takes
 * this many bytes, for candidates of that width, and may read 32 more.
 */
#define GEZI_UNIFORM_BLOCK(bits) ((bits) == 12 ? GEZI_SHAKE128_RATE : 12 * (bits))

typedef struct {
    gezi_ring16_ntt *ntt;
    gezi_ring16_inverse *inverse;
    gezi_ring16_factor *factor;
    gezi_ring16_dot *dot;
    gezi_sink *uniform_vartime;
    gezi_ring16_import *import;
    gezi_ring16_export *export;
    gezi_ring16_compress *compress;
    gezi_ring16_encode *encode;
    gezi_ring16_decompress *decompress;
} gezi_ring16_kernels;

/* The bytes of import and export, at 12 bits for each value in q3329 and 13 in q7681_8layer. */
enum { GEZI_Q3329_BYTES = 384, GEZI_Q7681_BYTES = 416 };

#include "generated/dispatch/ring16.h"
