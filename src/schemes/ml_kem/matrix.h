/*
 * A source of NTT-domain rows of k entries: the matrix A, or the single row t or s. Given a buffer,
 * it makes all entries ahead. Given NULL, it makes each as a product needs it.
 */
#pragma once

#include "kernels/ring16.h"
#include "schemes/ml_kem/call.h"

typedef struct {
    const gezi_ntt16 *entries; /* by rows; alone, this describes a prepared key */
    gezi_stream *streams;      /* that fill the entries, one for each */
    const uint8_t *rho;        /* the seed of sampled entries, */
    bool transposed;
    const uint8_t *packed; /* or the bytes of packed ones */
} ml_kem_matrix;

/* A or its transpose. The buffers have k * k places; without streams, all is done at once. */
ml_kem_matrix gezi_ml_kem_matrix_sample(ml_kem_call *call, gezi_ntt16 *entries,
                                        gezi_stream *streams, const uint8_t *rho, bool transposed);

/* A row in the standard's bytes. *reduced, unless NULL, says whether every value is below q. */
ml_kem_matrix gezi_ml_kem_matrix_unpack(ml_kem_call *call, gezi_ntt16 *entries, bool *reduced,
                                        const uint8_t *packed);

/* Awaits all rows together, which fills lanes better than awaiting them in turn. */
void gezi_ml_kem_matrix_await(ml_kem_call *call, const ml_kem_matrix *matrix);

/* Its factors; or in the small profile, bytes from which each is made as a product needs it. */
typedef struct {
    const gezi_factor16 *factors;
    const uint8_t *bytes;
    enum { ML_KEM_PACKED, ML_KEM_COMPRESSED, ML_KEM_NOISE } form; /* s, u or y */
} ml_kem_vector;

/* out = addend + (one row) . vector, with addend as for dot. */
void gezi_ml_kem_matrix_multiply(ml_kem_call *call, gezi_ntt16 *out, const gezi_ntt16 *addend,
                                 const ml_kem_matrix *matrix, size_t row,
                                 const ml_kem_vector *vector);
