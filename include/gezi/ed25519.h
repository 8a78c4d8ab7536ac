/*
 * Ed25519 (RFC 8032), for the calls of sig.h. sk is the 32-byte seed. Signing is deterministic and
 * takes no coins, and a context that is not empty means Ed25519ctx.
 *
 * Signing reads the message twice, so there is no mu, and the message must not change during the
 * call: two signatures with one nonce give the key away. Sign a private copy of a mapped file.
 *
 * A signature verifies if S < L, pk decodes as in section 5.1.3, and the encoding of SB - kA is R.
 * No cofactor is applied, and a batch gives the same verdicts. If pk does not decode, or is one of
 * the eight points of small order, the result is GEZI_ERR_PUBLIC_KEY.
 */
#ifndef GEZI_ED25519_H
#define GEZI_ED25519_H

#include <gezi/sig.h>

GEZI_API const gezi_sig gezi_ed25519;

/* Ed25519ph, with the same keys. Its msg is the 64-byte SHA-512 digest of the message. */
GEZI_API const gezi_sig gezi_ed25519ph;

#define GEZI_ED25519_PK_BYTES 32
#define GEZI_ED25519_SK_BYTES 32
#define GEZI_ED25519_SIGNATURE_BYTES 64

/* Enough memory for a prepared key. */
#define GEZI_ED25519_PUBLIC_SIZE 512
#define GEZI_ED25519_PRIVATE_SIZE 512

#endif
