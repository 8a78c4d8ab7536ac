/*
 * Makes many calls on every algorithm name that the provider claims, as a program that knows
 * nothing of providers would, and prints the results. They must be the same with Gezi as without.
 */
#include "expect.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#if OPENSSL_VERSION_PREREQ(3, 2)
#include <openssl/hpke.h>
#endif

#include <stdbool.h>
#include <string.h>

enum { SIZE = 8192 };

#define PARAMS(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})
#define TEXT(name, text) OSSL_PARAM_utf8_string(name, (char *)(text), strlen(text))

static const char *name;
static unsigned char secret[32] = {1, 2, 3, [31] = 4}, message[] = "a message";

static void say(const char *question, int answer)
{
    printf("%s %s: %d\n", name, question, answer > 0);
}

static void say_bytes(const char *question, const void *bytes, size_t len)
{
    unsigned char digest[32];

    EXPECT(EVP_Q_digest(NULL, "SHA256", NULL, bytes, len, digest, NULL));
    printf("%s %s: %zu bytes, %02x%02x%02x%02x\n", name, question, len, digest[0], digest[1],
           digest[2], digest[3]);
}

static bool is(const char *other)
{
    return strcmp(name, other) == 0;
}

static EVP_PKEY *from_data(OSSL_PARAM *params)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    EVP_PKEY *key = NULL;

    EXPECT(EVP_PKEY_fromdata_settable(context, EVP_PKEY_KEYPAIR) != NULL);
    EXPECT(EVP_PKEY_fromdata_init(context) == 1);
    (void)EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params);
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *generated(const OSSL_PARAM *params)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    EVP_PKEY *key = NULL;

    if (EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_params(context, params) == 1) {
        (void)EVP_PKEY_keygen(context, &key);
    }
    EVP_PKEY_CTX_free(context);
    return key;
}

/* The same key in every run. SM2's is the pair of 1 and the curve's generator. */
static EVP_PKEY *fixed_key(void)
{
    if (is("X25519") || is("ED25519")) {
        return from_data(PARAMS(OSSL_PARAM_octet_string("priv", secret, sizeof secret)));
    }
    if (!is("SM2")) {
        return generated(PARAMS(OSSL_PARAM_octet_string("seed", secret, sizeof secret)));
    }
    EVP_PKEY *const any = generated(NULL);
    unsigned char point[65];
    unsigned one = 1;

    EXPECT(EVP_PKEY_get_octet_string_param(any, "generator", point, sizeof point, NULL));
    EVP_PKEY_free(any);
    return from_data(PARAMS(TEXT("group", "SM2"), OSSL_PARAM_uint("priv", &one),
                            OSSL_PARAM_octet_string("pub", point, sizeof point)));
}

static void say_files(const char *question, EVP_PKEY *key)
{
    BIO *const file = BIO_new(BIO_s_mem());
    char *text;

    say(question, PEM_write_bio_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) &&
                      PEM_write_bio_PUBKEY(file, key) &&
                      EVP_PKEY_print_private(file, key, 0, NULL));
    const long len = BIO_get_mem_data(file, &text);

    say_bytes(question, text, (size_t)len);
    BIO_free(file);
}

/* Every parameter that the default provider lists. */
static void ask_params(EVP_PKEY *key)
{
    EVP_KEYMGMT *const stock = EVP_KEYMGMT_fetch(NULL, name, "provider=default");

    for (const OSSL_PARAM *each = EVP_KEYMGMT_gettable_params(stock); each->key != NULL; each++) {
        unsigned char value[SIZE] = {0};
        const size_t size = each->data_type == OSSL_PARAM_INTEGER ? sizeof(int) : sizeof value;
        OSSL_PARAM asked[2] = {OSSL_PARAM_DEFN(each->key, each->data_type, value, size)};
        const bool is_answered = EVP_PKEY_get_params(key, asked) && OSSL_PARAM_modified(asked);

        say_bytes(each->key, value, is_answered ? size : 0);
    }
    EVP_KEYMGMT_free(stock);
}

static void ask_signing(const char *question, EVP_PKEY *key, const OSSL_PARAM *params)
{
    EVP_MD_CTX *const context = EVP_MD_CTX_new();
    unsigned char signature[SIZE];
    size_t len = sizeof signature;
    const bool made = EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, params) == 1 &&
                      EVP_DigestSign(context, signature, &len, message, sizeof message) == 1;

    say(question, made);
    for (size_t cut = 0; made && cut < 2; cut++) {
        EVP_MD_CTX_reset(context);
        say(question, EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, params) == 1 &&
                          EVP_DigestVerify(context, signature, len, message, sizeof message - cut));
    }
    EVP_MD_CTX_free(context);
}

static void ask_derivation(EVP_PKEY *key, const OSSL_PARAM *params)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    unsigned char shared[SIZE] = {0};
    size_t len = sizeof shared;

    say("derive", EVP_PKEY_derive_init_ex(context, params) == 1 &&
                      EVP_PKEY_derive_set_peer(context, key) == 1 &&
                      EVP_PKEY_derive(context, shared, &len) == 1);
    say_bytes("derive", shared, len);
    EVP_PKEY_CTX_free(context);
}

static void ask_halves_that_disagree(EVP_PKEY *key)
{
    EVP_PKEY *const other = generated(NULL);
    OSSL_PARAM *mixed = NULL;

    EXPECT(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &mixed) == 1);
    OSSL_PARAM *const pub = OSSL_PARAM_locate(mixed, "pub");

    EXPECT(EVP_PKEY_get_octet_string_param(other, "pub", pub->data, pub->data_size, NULL));
    EVP_PKEY *const made = from_data(mixed), *const copy = made != NULL ? EVP_PKEY_dup(made) : NULL;
    EVP_PKEY_CTX *const context =
        copy != NULL ? EVP_PKEY_CTX_new_from_pkey(NULL, copy, NULL) : NULL;

    say("a pair of two keys passes", context != NULL && EVP_PKEY_pairwise_check(context) == 1);
    if (is("X25519") || is("ED25519") || is("SM2")) {
        say("a pair of two keys is read", copy != NULL && EVP_PKEY_eq(copy, other) == 1);
    }
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(copy);
    EVP_PKEY_free(made);
    EVP_PKEY_free(other);
    OSSL_PARAM_free(mixed);
}

static void ask_sm2_forms(EVP_PKEY *key)
{
    static const char *const forms[][2] = {
        {"point-format", "compressed"}, {"point-format", "hybrid"}, {"encoding", "explicit"}};
    OSSL_PARAM *params = NULL;

    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        say(forms[i][1], EVP_PKEY_set_utf8_string_param(key, forms[i][0], forms[i][1]));
        say_files(forms[i][1], key);
        ask_signing(forms[i][1], key, NULL);
    }
    /* The curve spelled out, with no name. */
    EXPECT(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &params) == 1);
    OSSL_PARAM_locate(params, "group")->key = "nothing";
    EVP_PKEY *const nameless = from_data(params);
    EVP_PKEY *const foreign = generated(PARAMS(TEXT("group", "P-256")));

    ask_signing("a curve without a name", nameless, NULL);
    ask_signing("another curve", foreign, PARAMS(OSSL_PARAM_octet_string("distid", "me", 2)));
    EVP_PKEY_free(nameless);
    EVP_PKEY_free(foreign);
    OSSL_PARAM_free(params);
}

#if OPENSSL_VERSION_PREREQ(3, 2)
static void ask_hpke_key(void)
{
    const OSSL_HPKE_SUITE suite = OSSL_HPKE_SUITE_DEFAULT;
    unsigned char pk[32] = {0};
    size_t len = sizeof pk;
    EVP_PKEY *key = NULL;

    say("HPKE key", OSSL_HPKE_keygen(suite, pk, &len, &key, secret, sizeof secret, NULL, NULL));
    say_bytes("HPKE key", pk, len);
    say_files("HPKE key", key);
    EVP_PKEY_free(key);
}
#endif

int main(void)
{
    static const char *const names[] = {"X25519",    "ED25519",   "SM2",
                                        "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"};
    const OSSL_PARAM *const unknown = PARAMS(TEXT("a-parameter-of-nobody", "x"));

    for (int i = 0; i < (OPENSSL_VERSION_PREREQ(3, 5) ? 6 : 3); i++) {
        name = names[i];
        EVP_PKEY *const key = fixed_key(), *const fresh = generated(unknown);

        EXPECT(key != NULL);
        say("generation with an unknown parameter", fresh != NULL);
        say("an unknown parameter", EVP_PKEY_set_params(key, (OSSL_PARAM *)unknown));
        ask_params(key);
        say_files("files", key);
        ask_signing("signing", key, NULL);
        ask_signing("signing with an unknown parameter", key, unknown);
        ask_derivation(key, unknown);
        ask_halves_that_disagree(key);
        if (is("SM2")) {
            ask_sm2_forms(key);
        }
        EVP_PKEY_free(fresh);
        EVP_PKEY_free(key);
    }
#if OPENSSL_VERSION_PREREQ(3, 2)
    ask_hpke_key();
#endif
    return 0;
}
