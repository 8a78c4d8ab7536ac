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

typedef struct {
    gezi_trinomial_transform *ntt;
    gezi_trinomial_transform *inverse;
    gezi_trinomial_multiply *multiply;
} gezi_trinomial_kernels;

/* a = R^2 / a. Whether there is an inverse is still secret. */
typedef bool gezi_trinomial_invert(gezi_element16 *a, size_t parts);

/* Reads the blocks in order, and divides them by R. Returns whether all values were below q. */
typedef bool gezi_trinomial_import(gezi_element16 *out, const uint8_t *bytes, size_t parts);

/* Multiplies by what import would give, and returns what it would. */
typedef bool gezi_trinomial_multiply_packed(gezi_element16 *a, const uint8_t *bytes, size_t parts);

/* Writes them as they are. The element is lost. */
typedef void gezi_trinomial_export(uint8_t *bytes, gezi_element16 *in, size_t parts);

/* A ring that holds keys has these too. */
typedef struct {
    gezi_trinomial_transform *ntt;
    gezi_trinomial_transform *inverse;
    gezi_trinomial_multiply *multiply;
    gezi_trinomial_invert *invert;
    gezi_trinomial_import *import;
    gezi_trinomial_export *export;
    gezi_trinomial_multiply_packed *multiply_packed;
    gezi_ring16_encode *encode;
} gezi_trinomial_key_kernels;

#include "generated/dispatch/trinomial.h"
