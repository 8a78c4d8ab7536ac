/*
 * Ed25519 (RFC 8032), for the calls of sig.h. sk is the 32-byte seed. Signing is deterministic and
 * takes no coins. A context that is not empty selects the variant Ed25519ctx.
 *
 * Signing reads the message twice, so the scheme has no mu. The message must not change during the
 * call: that would sign two messages with one nonce, which reveals the private key. To sign a
 * memory-mapped file, make a private copy first.
 *
 * Implementations differ in which signatures they accept. Gezi accepts one if S < L, pk decodes as
 * in section 5.1.3, and the encoding of SB - kA equals R. It does not multiply by the cofactor, and
 * a batch gives the same verdicts as single calls. If pk does not decode, or is one of the eight
 * points of small order, the result is GEZI_ERR_PUBLIC_KEY.
 */
#ifndef GEZI_ED25519_H
#define GEZI_ED25519_H

#include <gezi/sig.h>

GEZI_API const gezi_sig gezi_ed25519;

/*
 * Ed25519ph, the pre-hash variant. It takes the same keys. As msg, pass the 64-byte SHA-512 digest
 * of the message.
 */
GEZI_API const gezi_sig gezi_ed25519ph;

#define GEZI_ED25519_PK_BYTES 32
#define GEZI_ED25519_SK_BYTES 32
#define GEZI_ED25519_SIGNATURE_BYTES 64

/* Upper bounds on the size of a prepared public key and a prepared private key. */
#define GEZI_ED25519_PUBLIC_SIZE 512
#define GEZI_ED25519_PRIVATE_SIZE 512

#endif
