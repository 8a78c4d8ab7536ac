/*
 * Sources of NTT-domain operands. Given a buffer, each makes its values ahead and keeps them. Given
 * NULL, as in the small profile, it makes a value from the packed bytes whenever one is needed.
 */
#pragma once

#include "schemes/ml_dsa/call.h"

/* ---- The matrix A (FIPS 204, Algorithm 32) ---- */

/* This many rows are sampled at a time, which is enough to fill the lanes. */
enum { ML_DSA_ROWS_AHEAD = 2 };

typedef struct {
    const gezi_entry32 *entries; /* by rows; alone, this describes a prepared key */
    gezi_entry32 *unfinished;    /* the same, while streams fill them */
    gezi_stream *streams;
    const uint8_t *rho;
    size_t rows_done;
} ml_dsa_matrix;

#define ML_DSA_MATRIX_STREAMS(streams, call)                                                       \
    GEZI_BUFFER(gezi_stream, streams, ML_DSA_ROWS_AHEAD *(call)->params->l)

#define ML_DSA_MATRIX_BUFFERS(entries, streams, call)                                              \
    GEZI_BUFFER(gezi_entry32, entries, (call)->params->k *(call)->params->l);                      \
    ML_DSA_MATRIX_STREAMS(streams, call)

/* Without streams, all entries are made at once. */
ml_dsa_matrix gezi_ml_dsa_matrix(ml_dsa_call *call, gezi_entry32 *entries, gezi_stream *streams,
                                 const uint8_t *rho);

/* Returns when that many rows are ready. */
void gezi_ml_dsa_await_rows(ml_dsa_call *call, ml_dsa_matrix *matrix, size_t count);

/* ---- Vectors: s1, y, z, t0, t1, and c alone ---- */

typedef struct {
    const gezi_element32 *transformed;
    const uint8_t *packed;
    gezi_coding coding;
} ml_dsa_vector;

ml_dsa_vector gezi_ml_dsa_vector(gezi_element32 *buffer, const uint8_t *packed, gezi_coding coding,
                                 size_t count);

/* c times t0 or t1. t is used about once, and so has a buffer only in a prepared key. */
typedef struct {
    ml_dsa_vector c, t;
} ml_dsa_ct;

/* out = NTT^-1((A . vector + c t)[row]), without the first term if a is NULL or the second if ct
 * is. */
void gezi_ml_dsa_multiply(ml_dsa_call *call, gezi_element32 *out, ml_dsa_matrix *a,
                          const ml_dsa_vector *vector, const ml_dsa_ct *ct, size_t row);

/*
 * ---- s, whose products with c are at most 196 in magnitude ----
 *
 * So they are exact modulo 3329, where a transform takes a third of the time (Abdulrahman, Hwang,
 * Kannwischer and Sprenkels, "Faster Kyber and Dilithium on the Cortex-M4").
 */

typedef struct {
    const gezi_element16 *transformed;
    const uint8_t *packed;
} ml_dsa_s;

/* Returns whether s is in range. */
bool gezi_ml_dsa_s(ml_dsa_call *call, ml_dsa_s *s, gezi_element16 *buffer, const uint8_t *packed);

/* out = c s[index], as a small operand of kernels/rounding.h. */
void gezi_ml_dsa_times_s(const ml_dsa_params *params, gezi_element16 *out, const gezi_factor16 *c,
                         const ml_dsa_s *s, size_t index);
