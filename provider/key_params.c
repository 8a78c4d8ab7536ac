/* Keys as OpenSSL's parameters. Its own decoders and encoders reach Gezi's keys through these. */
#include "key.h"

#include <string.h>

/* Each list is a tail of one of these two. */
static const OSSL_PARAM plain_params[] = {
    NUMBER("bits"),
    NUMBER("security-bits"),
    NUMBER("max-size"),
    NUMBER("security-category"),
    TEXT("mandatory-digest"),
    BYTES("encoded-pub-key"),
    BYTES("seed"),
    BYTES("pub"),
    BYTES("priv"),
    OSSL_PARAM_END,
};

static const OSSL_PARAM sm2_params[] = {
    NUMBER("bits"),           NUMBER("security-bits"), NUMBER("max-size"), TEXT("default-digest"),
    BYTES("encoded-pub-key"), BIGNUM_PARAM("qx"),      BIGNUM_PARAM("qy"), TEXT("group"),
    TEXT("encoding"),         TEXT("point-format"),    BYTES("pub"),       BIGNUM_PARAM("priv"),
    OSSL_PARAM_END,
};

static const char *const usual_sm2[][2] = {
    {"group", "SM2"}, {"encoding", "named_curve"}, {"point-format", "uncompressed"}};

enum { USUAL_SM2 = sizeof usual_sm2 / sizeof usual_sm2[0] };

const OSSL_PARAM *key_gettable(const algorithm *which)
{
    return IS(which, SM2) ? sm2_params : plain_params;
}

const OSSL_PARAM *key_parts(const algorithm *which)
{
    return find_param(key_gettable(which), IS(which, SM2)     ? "group"
                                           : is_ml_dsa(which) ? "seed"
                                                              : "pub");
}

const OSSL_PARAM *key_settable(const algorithm *which)
{
    static const OSSL_PARAM settable[] = {TEXT("encoding"), TEXT("point-format"),
                                          BYTES("encoded-pub-key"), TEXT("properties"),
                                          OSSL_PARAM_END};

    return find_param(settable, IS(which, SM2)         ? "encoding"
                                : which->group != NULL ? "encoded-pub-key"
                                                       : "properties");
}

int require_usual_sm2(const provider *owner, const OSSL_PARAM *params)
{
    const OSSL_PARAM *const include_public = find_param(params, "include-public");
    uint64_t included = 1;

    for (size_t i = 0; i < USUAL_SM2; i++) {
        const OSSL_PARAM *const param = find_param(params, usual_sm2[i][0]);

        if (param != NULL && !says(param, usual_sm2[i][1])) {
            return refuse(owner, "SM2 keys with that", param->key);
        }
    }
    if (include_public != NULL && !(read_number(&included, include_public) && included)) {
        return refuse(owner, "SM2 keys with that", include_public->key);
    }
    return 1;
}

static bool same_bytes(span given, const uint8_t *own, size_t len)
{
    volatile uint8_t difference = given.len != len;

    for (size_t i = 0; given.len == len && i < len; i++) {
        difference |= given.data[i] ^ own[i];
    }
    return difference == 0;
}

static bool is_own_public(const key *self, span pk)
{
    uint8_t point[GEZI_SM2_PK_BYTES];

    if (IS(self->algorithm, SM2) && pk.len == 1 + 32 &&
        gezi_sm2_import_public(point, pk.data, pk.len) == GEZI_OK) {
        pk = (span){point, sizeof point};
    }
    return same_bytes(pk, self->pair, public_len(self->algorithm));
}

/* The first part that is given decides, and the others must agree with it. */
static int set_parts(key *self, span seed, span sk, span pk)
{
    if (seed.data == NULL && sk.data == NULL) {
        return pk.data != NULL ? key_set_public(self, pk) : fail(self->provider, "no key is given");
    }
    if ((seed.data != NULL && seed.len != SEED_LEN) ||
        (sk.data != NULL && sk.len != private_len(self->algorithm))) {
        return passed(self->provider, GEZI_ERR_LENGTH);
    }
    if (!key_set_private(self, seed.data != NULL ? seed : sk)) {
        return 0;
    }
    if ((sk.data != NULL && !same_bytes(sk, private_half(self), private_len(self->algorithm))) ||
        (pk.data != NULL && !is_own_public(self, pk))) {
        key_clear(self);
        return passed(self->provider, GEZI_ERR_PRIVATE_KEY);
    }
    return 1;
}

/* If this fails for a key from a file, OpenSSL leaves the work to the provider that read it. */
int key_import(void *context, int selection, const OSSL_PARAM params[])
{
    key *const self = context;
    const bool is_sm2 = IS(self->algorithm, SM2);
    const OSSL_PARAM *const secrets = selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY ? params : NULL;
    const OSSL_PARAM *const pub = find_param(params, "pub");
    const OSSL_PARAM *const priv = find_param(secrets, "priv");
    const OSSL_PARAM *const seed = is_ml_dsa(self->algorithm) ? find_param(secrets, "seed") : NULL;
    uint8_t d[GEZI_SM2_SK_BYTES];
    span seed_bytes = {0}, sk = {priv != NULL ? d : NULL, sizeof d}, pk = {0};

    if (is_sm2 && find_param(params, "group") == NULL) {
        return refuse(self->provider, "SM2 keys without a", "group name");
    }
    if (is_sm2 && !require_usual_sm2(self->provider, params)) {
        return 0;
    }
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) || (is_sm2 && pub == NULL && priv == NULL)) {
        return 1;
    }
    const bool readable = (pub == NULL || read_bytes(&pk, pub)) &&
                          (seed == NULL || read_bytes(&seed_bytes, seed)) &&
                          (priv == NULL || (is_sm2 ? read_bignum(d, priv) : read_bytes(&sk, priv)));
    const int done = readable
                         ? set_parts(self, seed_bytes, sk, pk)
                         : fail(self->provider, "a part of the key has the wrong type or size");

    gezi_wipe(d, sizeof d);
    return done;
}

int key_export(void *context, int selection, OSSL_CALLBACK *callback, void *argument)
{
    const key *const self = context;
    const algorithm *const which = self->algorithm;
    const bool with_private = self->has_private && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    OSSL_PARAM params[USUAL_SM2 + 3], *next = params;
    uint8_t d[GEZI_SM2_SK_BYTES];

    for (size_t i = 0; IS(which, SM2) && i < USUAL_SM2; i++) {
        *next++ = TEXT_OF(usual_sm2[i][0], usual_sm2[i][1]);
    }
    if (self->has_public && selection & OSSL_KEYMGMT_SELECT_KEYPAIR) {
        *next++ = BYTES_OF("pub", self->pair, public_len(which));
    }
    if (with_private && IS(which, SM2)) {
        *next = (OSSL_PARAM)OSSL_PARAM_BN("priv", d, sizeof d);
        (void)write_bignum(next++, private_half(self));
    } else if (with_private) {
        *next++ = BYTES_OF("priv", private_half(self), private_len(which));
    }
    if (with_private && self->has_seed) {
        *next++ = BYTES_OF("seed", self->seed, SEED_LEN);
    }
    *next = (OSSL_PARAM)OSSL_PARAM_END;

    const int done = callback(params, argument);

    gezi_wipe(d, sizeof d);
    return done;
}

static bool get_sm2_param(const key *self, OSSL_PARAM *param)
{
    for (size_t i = 0; i < USUAL_SM2; i++) {
        if (is_named(param, usual_sm2[i][0])) {
            return write_text(param, usual_sm2[i][1]);
        }
    }
    if (is_named(param, "default-digest")) {
        return write_text(param, "SM3");
    }
    if (self->has_public && (is_named(param, "qx") || is_named(param, "qy"))) {
        return write_bignum(param, self->pair + 1 + (is_named(param, "qy") ? 32 : 0));
    }
    return !self->has_private || !is_named(param, "priv") ||
           write_bignum(param, private_half(self));
}

/* What the key lacks is left as it is, which OpenSSL takes to mean just that. */
static bool get_param(const key *self, OSSL_PARAM *param)
{
    const algorithm *const which = self->algorithm;
    const bool has_share = which->group != NULL || IS(which, SM2);

    if (is_named(param, "bits")) {
        return write_number(param, which->bits);
    }
    if (is_named(param, "security-bits")) {
        return write_number(param, which->security_bits);
    }
    if (is_named(param, "security-category")) {
        return write_number(param, which->category);
    }
    if (is_named(param, "max-size")) {
        return write_number(param, output_len(which));
    }
    if (is_named(param, "pub") || (has_share && is_named(param, "encoded-pub-key"))) {
        return !self->has_public || write_bytes(param, self->pair, public_len(which));
    }
    if (IS(which, SM2)) {
        return get_sm2_param(self, param);
    }
    if (self->has_private && is_named(param, "priv")) {
        return write_bytes(param, private_half(self), private_len(which));
    }
    if (self->has_seed && is_named(param, "seed")) {
        return write_bytes(param, self->seed, SEED_LEN);
    }
    return has_share || !is_named(param, "mandatory-digest") || write_text(param, "");
}

int key_get_params(void *context, OSSL_PARAM params[])
{
    const key *const self = context;

    for (; params != NULL && params->key != NULL; params++) {
        if (!get_param(self, params)) {
            return fail(self->provider, "%s has another type, or needs more room", params->key);
        }
    }
    return 1;
}

int key_set_params(void *context, const OSSL_PARAM params[])
{
    key *const self = context;
    const OSSL_PARAM *const share = find_param(params, "encoded-pub-key");
    span pk;

    if (!refuse_others(self->provider, params, key_settable(self->algorithm)) ||
        !require_usual_sm2(self->provider, params)) {
        return 0;
    }
    if (share == NULL) {
        return 1;
    }
    if (!read_bytes(&pk, share)) {
        return passed(self->provider, GEZI_ERR_ARGUMENT);
    }
    /* OpenSSL keeps the private half of an SM2 key, and drops that of an X25519 key. */
    if (IS(self->algorithm, SM2) && self->has_private) {
        return is_own_public(self, pk) || passed(self->provider, GEZI_ERR_PRIVATE_KEY);
    }
    return key_set_public(self, pk);
}
