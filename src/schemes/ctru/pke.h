/* The encryption inside CTRU and CNTR. */
#pragma once

#include "schemes/ctru/params.h"
#include "schemes/lattice/output.h"

typedef struct {
    bool is_prepared;
    union {
        struct {
            const uint8_t *pk, *secret; /* the packed h_hat and f */
        };
        struct {
            const gezi_element16 *h_hat;
            const gezi_element16 *f_hats; /* NTT(f) modulo 3457, and then modulo 7681 */
        };
    };
} ctru_key;

/* From the XOF's bytes for f' and then g. Fails if f has no inverse. */
bool gezi_ctru_keygen(gezi_call *call, uint8_t *pk, uint8_t *secret, const uint8_t *noise);

/*
 * These four return whether the key's bytes are in range, which is public. Encryption takes the
 * XOF's bytes for r, and in CTRU then for e.
 */
bool gezi_ctru_encrypt(gezi_call *call, gezi_output *ct, const ctru_key *key, const uint8_t *m,
                       const uint8_t *noise);
bool gezi_ctru_decrypt(gezi_call *call, uint8_t *m, const ctru_key *key, const uint8_t *ct);
bool gezi_ctru_decode_public(gezi_call *call, gezi_element16 *h_hat, const uint8_t *pk);
bool gezi_ctru_decode_secret(gezi_call *call, gezi_element16 *f, const uint8_t *secret);

/* From f in the first of two elements, to its two transforms. */
void gezi_ctru_transform_secret(gezi_call *call, gezi_element16 *f_hats);
