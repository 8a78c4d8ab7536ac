/* Saber's parameters, and where its matrix and secrets lie in their SHAKE128 streams. */
#pragma once

#include "schemes/fo/fo.h"
#include "schemes/saber/product.h"

enum {
    SABER_MAX_L = 4,
    SABER_Q_BITS = 13,
    SABER_ENTRY_BYTES = GEZI_N / 8 * SABER_Q_BITS,
    SABER_PAIR_BYTES = 840
};

typedef enum {
    SABER_IN_ORDER, /* one stream, cut without gaps */
    SABER_IN_PAIRS, /* one stream, with five blocks to each two entries */
    SABER_ANY_ORDER /* a stream for each entry */
} saber_matrix_layout;

/* Where each polynomial's bytes start. Its second half follows after a gap. */
typedef struct {
    uint16_t starts[SABER_MAX_L], gap;
} saber_secret_layout;

/* What the small profile keeps while it encrypts (Zhang's thesis, section 5.5.4). */
typedef enum {
    SABER_KEEP_BYTES,      /* strategy 1: the packed secret, transformed again for each row */
    SABER_KEEP_TRANSFORMS, /* strategy 2 */
    SABER_KEEP_SUMS        /* strategy 3: it goes by columns, with one secret at a time */
} saber_strategy;

typedef struct {
    gezi_fo_params fo;
    size_t l, mu, t_bits, secret_bits;
    saber_matrix_layout matrix;
    saber_strategy strategy;
    saber_secret_layout keygen_secret, encrypt_secret;
} saber_params;

/* A stream that was drawn ahead into its bytes; or if those are NULL, is read forward only. */
typedef struct {
    gezi_stream *stream;
    const uint8_t *bytes;
    size_t position; /* how much has been asked of the stream */
} saber_source;

/* Starts a secret's stream. bytes is NULL, or has room for SABER_PAIR_BYTES. */
saber_source gezi_saber_open_secret(gezi_fo_call *call, gezi_stream *stream, uint8_t *bytes,
                                    const saber_secret_layout *layout, const uint8_t *seed);
void gezi_saber_secret(gezi_fo_call *call, saber_image *out, saber_source *source,
                       const saber_secret_layout *layout, size_t i);

#define SABER_MATRIX_ROOM(l) GEZI_FO_ROOM((l) * (l), (l) * (l) * SABER_PAIR_BYTES / 2)

void gezi_saber_start_matrix(gezi_fo_call *call, const gezi_fo_key *key);

/*
 * A[i][j], centred. Without room in the key, the source needs a stream and position 0 at first, and
 * entries must be asked for by rows unless their layout allows any order.
 */
void gezi_saber_entry(gezi_fo_call *call, saber_image *out, saber_source *source,
                      const gezi_fo_key *key, size_t i, size_t j);
