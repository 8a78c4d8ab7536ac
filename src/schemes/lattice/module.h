/*
 * The operands of a module lattice scheme: matrices and vectors of ring elements in the NTT domain,
 * each with k elements in a row. A value of these types says only where its elements come from.
 * module.tmpl.h has the operations.
 */
#pragma once

#include "kernels/ring16.h"

typedef enum {
    GEZI_STORED,             /* ready in memory, row after row */
    GEZI_UNIFORM,            /* the matrix A, from its seed rho */
    GEZI_UNIFORM_TRANSPOSED, /* the transpose of A, from rho */
    GEZI_ENCODED,            /* one row, from the ring's encoding of NTT-domain values */
    GEZI_COMPRESSED,         /* one row, from coefficients that were compressed to `width` bits */
    GEZI_BINOMIAL            /* one row, from the PRF's output, for eta = `width` */
} gezi_element_source;

/* The left operand of a product: a k x k matrix, or a transposed vector as a matrix of one row. */
typedef struct {
    const void *data; /* the elements, the seed or the bytes */
    void *workspace;  /* of a uniform matrix */
    uint8_t source;   /* a gezi_element_source */
    uint8_t k, width;
} gezi_matrix;

/* The right operand. The buffered schedule stores its elements as gezi_factor16. */
typedef struct {
    gezi_matrix row;
} gezi_vector;

GEZI_INLINE gezi_matrix gezi_matrix_stored(const void *elements, size_t k)
{
    return (gezi_matrix){.source = GEZI_STORED, .data = elements, .k = (uint8_t)k};
}

/* The bytes of one polynomial with that many bits for each coefficient. */
GEZI_INLINE size_t gezi_packed_len(size_t bits)
{
    return GEZI_N / 8 * bits;
}
