/* The calls of gezi/sig.h that make mu. */
#include "hash/hash.h"
#include "schemes/sig.h"

static gezi_status start(const gezi_sig *sig, gezi_hash_stream *stream, const gezi_hash *prehash,
                         const uint8_t *ctx, size_t ctx_len, const uint8_t *pk, size_t pk_len)
{
    uint8_t prefix[GEZI_SIG_MAX_PREFIX];

    gezi_clear_output(stream, sizeof *stream);
    if (sig == NULL || sig->mu_len == 0 || gezi_missing(ctx, ctx_len) || gezi_missing(pk, pk_len)) {
        return GEZI_ERR_ARGUMENT;
    }
    if (ctx_len > sig->max_ctx_len || pk_len != sig->pk_len) {
        return GEZI_ERR_LENGTH;
    }
    const size_t len =
        sig->scheme->mu_prefix(sig->scheme->params, prefix, pk, ctx, ctx_len, prehash);
    const gezi_status status =
        len != 0 ? gezi_hash_init(sig->scheme->mu_hash, stream) : GEZI_ERR_ARGUMENT;

    return status == GEZI_OK ? gezi_hash_update(stream, prefix, len) : status;
}

gezi_status gezi_sig_mu_init(const gezi_sig *sig, gezi_hash_stream *stream, const uint8_t *ctx,
                             size_t ctx_len, const uint8_t *pk, size_t pk_len)
{
    return start(sig, stream, NULL, ctx, ctx_len, pk, pk_len);
}

int gezi_sig_prehash_suffices(const gezi_sig *sig, const gezi_hash *hash)
{
    return sig != NULL && hash != NULL && sig->scheme->least_prehash_len != 0 &&
           hash->scheme->nist_arc != 0 &&
           gezi_hash_full_len(hash) >= sig->scheme->least_prehash_len;
}

gezi_status gezi_sig_mu_prehashed(const gezi_sig *sig, uint8_t *mu, size_t mu_len,
                                  const gezi_hash *hash, const uint8_t *digest, size_t digest_len,
                                  const uint8_t *ctx, size_t ctx_len, const uint8_t *pk,
                                  size_t pk_len)
{
    gezi_hash_stream stream;
    gezi_status status =
        hash != NULL ? start(sig, &stream, hash, ctx, ctx_len, pk, pk_len) : GEZI_ERR_ARGUMENT;

    if (status == GEZI_OK && (mu_len != sig->mu_len || digest_len != gezi_hash_full_len(hash))) {
        status = GEZI_ERR_LENGTH;
    }
    if (status == GEZI_OK) {
        status = gezi_hash_update(&stream, digest, digest_len);
    }
    if (status == GEZI_OK) {
        status = gezi_hash_final(mu, mu_len, &stream);
    }
    if (status != GEZI_OK) {
        gezi_clear_output(mu, mu_len);
    }
    return status;
}
