/* The driver's signature calls. Each takes the algorithm's name first. */
#include "driver.h"

#include "base/name.h"

typedef enum { PLAIN, PREPARED, BY_MU, PREPARED_BY_MU } way;

static const gezi_sig *sig_of(const field *in)
{
    const gezi_sig *const sig = gezi_same_name(text_of(in[0]), "Ed25519ph")
                                    ? &gezi_ed25519ph
                                    : gezi_sig_find(text_of(in[0]));

    CHECK(sig != NULL);
    return sig;
}

void sig_keygen(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in);
    const field pk = output_field(sig->pk_len), sk = output_field(sig->sk_len);

    CHECK(count == 2);
    reply_status(gezi_sig_keygen_derand(sig, BUFFER(pk), BUFFER(sk), BUFFER(in[1])));
    reply(pk);
    reply(sk);
}

void sig_public_key(const field *in, size_t count)
{
    const field pk = output_field(sig_of(in)->pk_len);

    CHECK(count == 2);
    reply_status(gezi_sig_public_key(sig_of(in), BUFFER(pk), BUFFER(in[1])));
    reply(pk);
}

/* Request: pk, the message, the context, and the name of a pre-hash or an empty string. */
void sig_mu(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in);
    const gezi_hash *const hash = gezi_hash_find(text_of(in[4]));
    const field mu = output_field(sig->mu_len), digest = output_field(gezi_hash_full_len(hash));
    gezi_hash_stream stream;

    CHECK(count == 5);
    if (hash != NULL) {
        MUST(gezi_hash_digest(hash, BUFFER(digest), BUFFER(in[2])));
        reply_status(gezi_sig_mu_prehashed(sig, BUFFER(mu), hash, BUFFER(digest), BUFFER(in[3]),
                                           BUFFER(in[1])));
    } else {
        MUST(gezi_sig_mu_init(sig, &stream, BUFFER(in[3]), BUFFER(in[1])));
        MUST(gezi_hash_update(&stream, BUFFER(in[2])));
        reply_status(gezi_hash_final(BUFFER(mu), &stream));
    }
    reply(mu);
}

/* Request: the way to call (see above), sk, the message or mu, the context and the coins. */
void sig_sign(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in);
    const size_t how = number_of(in[1]);
    const field out = output_field(sig->signature_len);
    const field key = {test_allocate_aligned(gezi_sig_private_size(sig)),
                       gezi_sig_private_size(sig)};
    const gezi_status prepared =
        how & PREPARED ? gezi_sig_prepare_private(sig, BUFFER(key), BUFFER(in[2])) : GEZI_OK;
    const gezi_status used =
        how == PLAIN      ? gezi_sig_sign_derand(sig, BUFFER(out), BUFFER(in[3]), BUFFER(in[4]),
                                                 BUFFER(in[2]), BUFFER(in[5]))
        : how == PREPARED ? gezi_sig_sign_prepared_derand(BUFFER(out), BUFFER(in[3]), BUFFER(in[4]),
                                                          key.data, BUFFER(in[5]))
        : how == BY_MU
            ? gezi_sig_sign_mu(sig, BUFFER(out), BUFFER(in[3]), BUFFER(in[2]), BUFFER(in[5]))
            : gezi_sig_sign_mu_prepared(BUFFER(out), BUFFER(in[3]), key.data, BUFFER(in[5]));

    CHECK(count == 6);
    reply_status(prepared != GEZI_OK ? prepared : used);
    reply(out);
}

/* Request: the way to call, pk, the message or mu, the context and the signature. */
void sig_verify(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in);
    const size_t how = number_of(in[1]);
    const field key = {test_allocate_aligned(gezi_sig_public_size(sig)), gezi_sig_public_size(sig)};

    CHECK(count == 6);
    if (how & PREPARED) {
        MUST(gezi_sig_prepare_public(sig, BUFFER(key), BUFFER(in[2])));
    }
    reply_status(
        how == PLAIN
            ? gezi_sig_verify(sig, BUFFER(in[5]), BUFFER(in[3]), BUFFER(in[4]), BUFFER(in[2]))
        : how == PREPARED
            ? gezi_sig_verify_prepared(BUFFER(in[5]), BUFFER(in[3]), BUFFER(in[4]), key.data)
        : how == BY_MU ? gezi_sig_verify_mu(sig, BUFFER(in[5]), BUFFER(in[3]), BUFFER(in[2]))
                       : gezi_sig_verify_mu_prepared(BUFFER(in[5]), BUFFER(in[3]), key.data));
}

/*
 * Request: pk, a message, a context and a signature for each item. Reply: the batch's status, then
 * each item's.
 */
void sig_verify_batch(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in++);
    gezi_sig_verify_item *const items = test_allocate_aligned(count / 4 * sizeof *items);

    for (size_t i = 0; i < count / 4; i++, in += 4) {
        items[i] = (gezi_sig_verify_item){BUFFER(in[3]), BUFFER(in[1]), BUFFER(in[2]),
                                          BUFFER(in[0]), GEZI_ERR_STATE};
    }
    reply_status(gezi_sig_verify_batch(sig, items, count / 4));
    for (size_t i = 0; i < count / 4; i++) {
        reply_status(items[i].status);
    }
}

/*
 * Makes keys and signs, both in batches. Request: a seed, a message and coins for each item. Reply:
 * each item's status, pk and signature.
 */
void sig_sign_batch(const field *in, size_t count)
{
    const gezi_sig *const sig = sig_of(in++);
    gezi_sig_keygen_item *const keys = test_allocate_aligned(count / 3 * sizeof *keys);
    gezi_sig_sign_item *const items = test_allocate_aligned(count / 3 * sizeof *items);

    for (size_t i = 0; i < count / 3; i++) {
        keys[i] = (gezi_sig_keygen_item){test_allocate(sig->pk_len), sig->pk_len,
                                         test_allocate(sig->sk_len), sig->sk_len,
                                         BUFFER(in[3 * i]),          GEZI_ERR_STATE};
    }
    reply_status(gezi_sig_keygen_batch(sig, keys, count / 3));
    for (size_t i = 0; i < count / 3; i++) {
        const field key = {test_allocate_aligned(gezi_sig_private_size(sig)),
                           gezi_sig_private_size(sig)};
        const field out = output_field(sig->signature_len);

        /* An item whose seed was refused gets a key that was never prepared. */
        CHECK(gezi_sig_prepare_private(sig, BUFFER(key), keys[i].sk,
                                       keys[i].status == GEZI_OK ? sig->sk_len : 1) ==
              keys[i].status);
        items[i] =
            (gezi_sig_sign_item){BUFFER(out),           BUFFER(in[3 * i + 1]), NULL, 0, key.data,
                                 BUFFER(in[3 * i + 2]), GEZI_ERR_ENTROPY};
    }
    reply_status(gezi_sig_sign_batch(sig, items, count / 3));
    for (size_t i = 0; i < count / 3; i++) {
        reply_status(items[i].status);
        reply((field){keys[i].pk, sig->pk_len});
        reply((field){items[i].signature, sig->signature_len});
    }
}
