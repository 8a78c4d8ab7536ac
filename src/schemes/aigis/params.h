/* The parameters of Aigis-enc, among which is its symmetric layer: SHA-3 or SM3. */
#pragma once

#include "schemes/fo/fo.h"
#include "schemes/lattice/xof.h"

enum { AIGIS_Q = 7681 };

typedef struct {
    gezi_xof *xof; /* for the matrix, with the tag i || j */
    gezi_xof *prf; /* for noise, with the tag N */
    /* Writes one block of XOF(rho || tag) now, from that offset. The stream is a temporary. */
    void (*xof_block)(gezi_stream *stream, uint8_t *out, const uint8_t *rho, const uint8_t tag[2],
                      size_t offset);
    /* The matrix sampler reads this much of the XOF at first, and then a block at a time. */
    size_t first_read, block_len;
} aigis_layer;

extern const aigis_layer gezi_aigis_shake, gezi_aigis_sm3;
gezi_fo_hash gezi_aigis_sm3_hash;

typedef struct {
    gezi_fo_params fo;
    const aigis_layer *layer;
    uint8_t k;
    uint8_t eta_s, eta_e;  /* the widths of secrets and of errors */
    uint8_t d_t, d_u, d_v; /* the bits that t, u and v are compressed to */
} aigis_params;

extern const gezi_fo_encryption gezi_aigis_encryption;
