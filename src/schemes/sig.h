/*
 * The interface between the calls of gezi/sig.h and one signature scheme. Those calls check
 * pointers and lengths, draw the coins and wipe the stack, so a scheme does none of that.
 */
#pragma once

#include "base/wipe.h"
#include "schemes/job.h"
#include "schemes/key_form.h"

#include <gezi/sig.h>

/*
 * The operations, and what each field of a job holds in each. Schemes compare these with < and >,
 * so their order must not change.
 */
typedef enum {
    /*                           public_out  secret_out  key       signature  message  coins */
    GEZI_SIG_KEYGEN,          /* pk          sk          -         -          -        seed  */
    GEZI_SIG_PUBLIC_KEY,      /* pk          -           sk        -          -        -     */
    GEZI_SIG_PREPARE_PUBLIC,  /* prepared    -           pk        -          -        -     */
    GEZI_SIG_PREPARE_PRIVATE, /* -           prepared    sk        -          -        -     */
    GEZI_SIG_SIGN,            /* signature   -           sk        -          yes      yes   */
    GEZI_SIG_SIGN_PREPARED,   /* signature   -           prepared  -          yes      yes   */
    GEZI_SIG_VERIFY,          /* -           -           pk        yes        yes      -     */
    GEZI_SIG_VERIFY_PREPARED, /* -           -           prepared  yes        yes      -     */
    GEZI_SIG_OPERATIONS
} gezi_sig_operation;

/* The buffers of one operation, by the table above. */
typedef gezi_job gezi_sig_job;

GEZI_INLINE bool gezi_sig_has_secrets(gezi_sig_operation operation)
{
    return operation != GEZI_SIG_VERIFY && operation != GEZI_SIG_VERIFY_PREPARED &&
           operation != GEZI_SIG_PREPARE_PUBLIC;
}

enum { GEZI_SIG_MAX_PREFIX = 384 };

struct gezi_sig_scheme {
    /*
     * Runs `count` jobs of one operation, and lowers the mark to the deepest stack that it used.
     * count is 1, except in a batch, where it is at most `group`.
     */
    void (*run)(const void *params, gezi_sig_operation operation, gezi_sig_job *jobs, size_t count,
                gezi_stack_mark *mark);
    size_t group;
    size_t fixed_msg_len; /* the only message length that is allowed, or 0 if any is */
    /*
     * mu is mu_hash of a prefix followed by the message. mu_prefix writes the prefix, at most
     * GEZI_SIG_MAX_PREFIX bytes, and returns its length. It takes ctx literally, even if it is
     * empty. A scheme without mu leaves both fields unset.
     */
    const gezi_hash *mu_hash;
    size_t (*mu_prefix)(const void *params, uint8_t *prefix, const uint8_t *pk, const uint8_t *ctx,
                        size_t ctx_len);
    /* The same before a digest, for a scheme that takes one under a hash with a NIST identifier. */
    size_t (*prehash_mu_prefix)(const void *params, uint8_t *prefix, const uint8_t *pk,
                                const uint8_t *ctx, size_t ctx_len, const gezi_hash *prehash);
    size_t least_prehash_len; /* of a digest as strong as the scheme; 0 if mu takes no pre-hash */
    /* A separate scheme that signs digests made with variant_hash. Both may be NULL. */
    const gezi_sig *prehash_variant;
    const gezi_hash *variant_hash;
    /* What an empty context stands for, or NULL. The run function must apply it itself. */
    const char *default_ctx;
    size_t default_ctx_len;
    bool has_der_form;    /* a signature is two integers, which other libraries write as DER */
    bool has_integer_key; /* sk is a big-endian integer in some range, and not a seed */
    const void *params;
    size_t public_size; /* bytes in a prepared public key, and in a private one */
    size_t private_size;
    gezi_key_form file;
};
