/*
 * The contract of the kernels for Z_q[x]/(x^n - x^(n/2) + 1), where an element is an array of
 * parts = n / 256 polynomials in a row. All are constant time, and R is 2^16.
 *
 * Seven layers leave 128 blocks of 2 parts coefficients. In trinomial3457_radix3 a radix-3 layer
 * then leaves blocks of two. The order of NTT-domain values belongs to the back end.
 */
#pragma once

#include "kernels/ring16.h"

enum { GEZI_MAX_PARTS = 4, GEZI_TRINOMIAL_BITS = 12 };

/* What these kernels may use beyond the stack of others. */
enum { GEZI_TRINOMIAL_STACK = GEZI_CORTEX_M4 ? 576 : GEZI_SMALL ? 1536 : 2048 };

/* And multiply_packed beyond that, for each part. */
enum { GEZI_PACKED_PART_STACK = GEZI_CORTEX_M4 ? 0 : sizeof(gezi_element16) };

/* ntt takes coefficients in (-q, q). inverse takes a product, and gives them times R. */
typedef void gezi_trinomial_transform(gezi_element16 *element, size_t parts);

/* a = a b / R. */
typedef void gezi_trinomial_multiply(gezi_element16 *a, const gezi_element16 *b, size_t parts);

#define GEZI_TRINOMIAL(X, prefix)                                                                  \
    X(gezi_trinomial_transform, ntt, prefix)                                                       \
    X(gezi_trinomial_transform, inverse, prefix)                                                   \
    X(gezi_trinomial_multiply, multiply, prefix)

/* a = R^2 / a. Whether there is an inverse is still secret. */
typedef bool gezi_trinomial_invert(gezi_element16 *a, size_t parts);

/* Reads the blocks in order, and divides them by R. Returns whether all values were below q. */
typedef bool gezi_trinomial_import(gezi_element16 *out, const uint8_t *bytes, size_t parts);

/* Multiplies by what import would give, and returns what it would. */
typedef bool gezi_trinomial_multiply_packed(gezi_element16 *a, const uint8_t *bytes, size_t parts);

/* Writes them as they are. The element is lost. */
typedef void gezi_trinomial_export(uint8_t *bytes, gezi_element16 *in, size_t parts);

/* A ring that holds keys has these too. */
#define GEZI_TRINOMIAL_KEY(X, prefix)                                                              \
    GEZI_TRINOMIAL(X, prefix)                                                                      \
    X(gezi_trinomial_invert, invert, prefix)                                                       \
    X(gezi_trinomial_import, import, prefix)                                                       \
    X(gezi_trinomial_export, export, prefix)                                                       \
    X(gezi_trinomial_multiply_packed, multiply_packed, prefix)                                     \
    X(gezi_ring16_encode, encode, prefix)

typedef struct {
    GEZI_TRINOMIAL(GEZI_MEMBER, )
} gezi_trinomial_kernels;

typedef struct {
    GEZI_TRINOMIAL_KEY(GEZI_MEMBER, )
} gezi_trinomial_key_kernels;

/* Modulo 3457 for 2 or 4 parts, and for 3; and modulo 7681 for all of these. */
extern const gezi_trinomial_key_kernels gezi_trinomial3457_backends[GEZI_BACKENDS],
    gezi_trinomial3457_radix3_backends[GEZI_BACKENDS];
extern const gezi_trinomial_kernels gezi_trinomial7681_backends[GEZI_BACKENDS];
GEZI_DECLARE_FAMILY(GEZI_TRINOMIAL_KEY, trinomial3457)
GEZI_DECLARE_FAMILY(GEZI_TRINOMIAL_KEY, trinomial3457_radix3)
GEZI_DECLARE_FAMILY(GEZI_TRINOMIAL, trinomial7681)
