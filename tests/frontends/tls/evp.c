/* The uses of a key that no openssl command reaches, each held against the default provider. */
#include "expect.h"

#include <openssl/evp.h>
#include <openssl/provider.h>
#if OPENSSL_VERSION_PREREQ(3, 2)
#include <openssl/hpke.h>
#endif

#include <stdbool.h>
#include <string.h>

static const char *const providers[] = {"provider=gezi", "provider=default"};
static const unsigned char message[] = "a message in two parts";

enum { OURS, THEIRS };
enum { CAPACITY = 8192 };

static EVP_PKEY *from_data(const char *name, int side, OSSL_PARAM *params)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_name(NULL, name, providers[side]);
    EVP_PKEY *key = NULL;

    EXPECT(EVP_PKEY_fromdata_init(context) == 1);
    (void)EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params);
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *moved(const char *name, EVP_PKEY *key, int side, int selection)
{
    OSSL_PARAM *params = NULL;

    EXPECT(EVP_PKEY_todata(key, selection, &params) == 1);
    EVP_PKEY *const copy = from_data(name, side, params);

    EXPECT(copy != NULL && EVP_PKEY_eq(copy, key) == 1 && EVP_PKEY_eq(key, copy) == 1);
    OSSL_PARAM_free(params);
    return copy;
}

static EVP_PKEY *generated(const char *name, int side)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_name(NULL, name, providers[side]);
    EVP_PKEY *key = NULL;

    EXPECT(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_keygen(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

/*
 * Every parameter that both providers report for a key must be equal, and Gezi must report all the
 * main ones.
 */
static void compare_params(EVP_PKEY *ours, EVP_PKEY *theirs)
{
    for (const OSSL_PARAM *known = EVP_PKEY_gettable_params(ours); known->key != NULL; known++) {
        unsigned char values[2][CAPACITY] = {0};
        const size_t capacity = known->data_type == OSSL_PARAM_INTEGER            ? sizeof(int)
                                : known->data_type == OSSL_PARAM_UNSIGNED_INTEGER ? 48
                                                                                  : CAPACITY;
        OSSL_PARAM asked[2][2] = {
            {OSSL_PARAM_DEFN(known->key, known->data_type, values[0], capacity)},
            {OSSL_PARAM_DEFN(known->key, known->data_type, values[1], capacity)}};

        if (EVP_PKEY_get_params(theirs, asked[THEIRS]) == 1 && OSSL_PARAM_modified(asked[THEIRS])) {
            EXPECT(EVP_PKEY_get_params(ours, asked[OURS]) == 1);
            EXPECT(OSSL_PARAM_modified(asked[OURS]) && memcmp(values[0], values[1], CAPACITY) == 0);
        }
    }
    EXPECT(EVP_PKEY_get_bits(ours) == EVP_PKEY_get_bits(theirs));
    EXPECT(EVP_PKEY_get_size(ours) == EVP_PKEY_get_size(theirs));
    EXPECT(EVP_PKEY_get_id(ours) == EVP_PKEY_get_id(theirs));
}

static void check_keys(const char *name, int maker)
{
    EVP_PKEY *const made = generated(name, maker), *const other = generated(name, OURS);
    EVP_PKEY *const ours = moved(name, made, OURS, EVP_PKEY_KEYPAIR);
    EVP_PKEY *const theirs = moved(name, made, THEIRS, EVP_PKEY_KEYPAIR);
    EVP_PKEY *const copy = EVP_PKEY_dup(ours), *const half =
                                                   moved(name, ours, OURS, EVP_PKEY_PUBLIC_KEY);
    EVP_PKEY_CTX *const whole = EVP_PKEY_CTX_new_from_pkey(NULL, copy, NULL);
    EVP_PKEY_CTX *const part = EVP_PKEY_CTX_new_from_pkey(NULL, half, NULL);

    compare_params(copy, theirs);
    EXPECT(EVP_PKEY_eq(ours, other) == 0 && EVP_PKEY_eq(theirs, other) == 0);
    EXPECT(EVP_PKEY_check(whole) == 1 && EVP_PKEY_public_check(part) == 1);
    EXPECT(EVP_PKEY_private_check(part) == 0);

    EVP_PKEY_CTX_free(whole);
    EVP_PKEY_CTX_free(part);
    for (EVP_PKEY **key = (EVP_PKEY *[]){made, other, ours, theirs, copy, half, NULL}; *key;
         key++) {
        EVP_PKEY_free(*key);
    }
}

static int verdict(EVP_PKEY *key, int side, const unsigned char *signature, size_t len)
{
    EVP_MD_CTX *const context = EVP_MD_CTX_new();

    /* Only the signature's provider is pinned; SM3 has to come from the default one. */
    EXPECT(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL,
                                   side == OURS ? "?provider=gezi" : providers[THEIRS], key,
                                   NULL) == 1);
    const int result = EVP_DigestVerify(context, signature, len, message, sizeof message);

    EVP_MD_CTX_free(context);
    return result;
}

/* A copy of a context can still sign after the original and the key have been freed. */
static void check_signing(const char *name)
{
    EVP_PKEY *const key = generated(name, OURS);
    EVP_PKEY *const public = moved(name, key, THEIRS, EVP_PKEY_PUBLIC_KEY);
    EVP_MD_CTX *const first = EVP_MD_CTX_new(), *const copy = EVP_MD_CTX_new();
    const size_t head = strcmp(name, "SM2") == 0 ? 9 : 0;
    unsigned char signature[CAPACITY];
    size_t len = 8;

    EXPECT(EVP_DigestSignInit_ex(first, NULL, NULL, NULL, NULL, key, NULL) == 1);
    EXPECT(EVP_DigestSign(first, signature, &len, message, sizeof message) == 0);
    EXPECT(EVP_DigestSignInit_ex(first, NULL, NULL, NULL, NULL, NULL, NULL) == 1);
    EXPECT(head == 0 || EVP_DigestSignUpdate(first, message, head) == 1);
    EXPECT(EVP_MD_CTX_copy_ex(copy, first) == 1);
    EVP_MD_CTX_free(first);
    EVP_PKEY_free(key);
    len = sizeof signature;
    EXPECT(EVP_DigestSign(copy, signature, &len, message + head, sizeof message - head) == 1);
    for (int side = OURS; side <= THEIRS; side++) {
        EXPECT(verdict(public, side, signature, len) == 1);
        EXPECT(verdict(public, side, signature, len - 1) != 1);
        EXPECT(verdict(public, side, signature, len + 1) != 1);
    }
    EVP_MD_CTX_free(copy);
    EVP_PKEY_free(public);
}

#if OPENSSL_VERSION_PREREQ(3, 2)
/* HPKE runs on Gezi's keys. */
static void check_hpke(void)
{
    const OSSL_HPKE_SUITE suite = OSSL_HPKE_SUITE_DEFAULT;
    OSSL_HPKE_CTX *const sender = OSSL_HPKE_CTX_new(0, suite, OSSL_HPKE_ROLE_SENDER, NULL, NULL);
    OSSL_HPKE_CTX *const receiver =
        OSSL_HPKE_CTX_new(0, suite, OSSL_HPKE_ROLE_RECEIVER, NULL, NULL);
    unsigned char pk[32], share[32], secrets[2][32] = {0};
    size_t pk_len = sizeof pk, share_len = sizeof share;
    EVP_PKEY *key = NULL;

    EXPECT(OSSL_HPKE_keygen(suite, pk, &pk_len, &key, NULL, 0, NULL, NULL) == 1);
    EXPECT(OSSL_HPKE_encap(sender, share, &share_len, pk, pk_len, NULL, 0) == 1);
    EXPECT(OSSL_HPKE_decap(receiver, share, share_len, key, NULL, 0) == 1);
    EXPECT(OSSL_HPKE_export(sender, secrets[0], 32, NULL, 0) == 1);
    EXPECT(OSSL_HPKE_export(receiver, secrets[1], 32, NULL, 0) == 1);
    EXPECT(memcmp(secrets[0], secrets[1], 32) == 0);
    OSSL_HPKE_CTX_free(sender);
    OSSL_HPKE_CTX_free(receiver);
    EVP_PKEY_free(key);
}
#endif

#if OPENSSL_VERSION_PREREQ(3, 5)
static void check_message_stream(const char *name)
{
    EVP_PKEY *const key = generated(name, OURS);
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_SIGNATURE *const scheme = EVP_SIGNATURE_fetch(NULL, name, providers[OURS]);
    unsigned char signature[CAPACITY];
    size_t len = sizeof signature;

    EXPECT(EVP_PKEY_sign_message_init(context, scheme, NULL) == 1);
    EXPECT(EVP_PKEY_sign_message_update(context, message, 9) == 1);
    EXPECT(EVP_PKEY_sign_message_update(context, message + 9, sizeof message - 9) == 1);
    EXPECT(EVP_PKEY_sign_message_final(context, signature, &len) == 1);
    EXPECT(verdict(key, THEIRS, signature, len) == 1);
    for (size_t missing = 0; missing < 2; missing++) {
        EXPECT(EVP_PKEY_verify_message_init(context, scheme, NULL) == 1);
        EXPECT(EVP_PKEY_CTX_set_signature(context, signature, len) == 1);
        EXPECT(EVP_PKEY_verify_message_update(context, message, sizeof message - missing) == 1);
        EXPECT(EVP_PKEY_verify_message_final(context) == !missing);
    }
    EVP_SIGNATURE_free(scheme);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
}
#endif

int main(void)
{
    static const char *const names[] = {"X25519",    "ED25519",   "SM2",
                                        "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"};

    for (int i = 0; i < (OPENSSL_VERSION_PREREQ(3, 5) ? 6 : 3); i++) {
        printf("%s\n", names[i]);
        (void)fflush(stdout);
        check_keys(names[i], OURS);
        check_keys(names[i], THEIRS);
        if (i > 0) {
            check_signing(names[i]);
        }
    }
#if OPENSSL_VERSION_PREREQ(3, 2)
    check_hpke();
#endif
#if OPENSSL_VERSION_PREREQ(3, 5)
    check_message_stream("ML-DSA-65");
#endif
    return 0;
}
