/* What a signature scheme gives the API. The API checks pointers and lengths, draws coins and
 * wipes. */
#pragma once

#include "base/wipe.h"
#include "schemes/key_form.h"

#include <gezi/sig.h>

/* Schemes rely on this order. */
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

typedef struct {
    const uint8_t *msg;
    size_t msg_len;
    const uint8_t *ctx;
    size_t ctx_len;
    bool is_mu; /* msg is mu, and there is no context */
} gezi_sig_message;

/* The buffers of one operation, by the table above. sk is never a seed. */
typedef struct {
    uint8_t *public_out;
    uint8_t *secret_out;
    const uint8_t *key;
    const uint8_t *signature;
    gezi_sig_message message;
    const uint8_t *coins;
    gezi_status status; /* GEZI_OK, until the scheme refuses something */
} gezi_sig_job;

GEZI_INLINE bool gezi_sig_has_secrets(gezi_sig_operation operation)
{
    return operation != GEZI_SIG_VERIFY && operation != GEZI_SIG_VERIFY_PREPARED &&
           operation != GEZI_SIG_PREPARE_PUBLIC;
}

enum {
    GEZI_SIG_MAX_GROUP = GEZI_SMALL ? 1 : 8,
    GEZI_SIG_MAX_COINS = 32,
    GEZI_SIG_MAX_PREFIX = 384
};

struct gezi_sig_scheme {
    /* Runs jobs, and lowers the mark to its stack. Only a batch has more than one, up to group. */
    void (*run)(const void *params, gezi_sig_operation operation, gezi_sig_job *jobs, size_t count,
                gezi_stack_mark *mark);
    size_t group;
    size_t fixed_msg_len; /* the only message length that is allowed, or 0 if any is */
    /*
     * mu is mu_hash of a prefix followed by the message, or by the message's digest under prehash.
     * mu_prefix writes the prefix, at most GEZI_SIG_MAX_PREFIX bytes, and returns its length, or 0
     * if the scheme cannot use that prehash. It takes ctx literally, even if it is empty.
     * Both fields are NULL if the scheme has no mu.
     */
    const gezi_hash *mu_hash;
    size_t (*mu_prefix)(const void *params, uint8_t *prefix, const uint8_t *pk, const uint8_t *ctx,
                        size_t ctx_len, const gezi_hash *prehash);
    size_t least_prehash_len; /* of a digest as strong as the scheme; 0 if mu takes no pre-hash */
    /* A separate scheme that signs digests made with variant_hash. Both are NULL if there is none.
     */
    const gezi_sig *prehash_variant;
    const gezi_hash *variant_hash;
    /* What an empty context stands for, or NULL. The run function must apply it itself. */
    const char *default_ctx;
    size_t default_ctx_len;
    bool has_der_form;    /* a signature is two integers, which other libraries write as DER */
    bool has_integer_key; /* sk is a big-endian integer in some range, and not a seed */
    const void *params;
    size_t public_size; /* of a prepared key */
    size_t private_size;
    gezi_key_form file;
};
