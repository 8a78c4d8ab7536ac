#include "compare.h"
#include "peers.h"

#include <crypto_mb/ed25519.h>
#include <crypto_mb/x25519.h>
#include <openssl/evp.h>
#include <string.h>

enum { KEYS = 128, BATCH = 8 };

static struct {
    uint8_t sk[32], peer[32], message[32], pk[32], seed_and_pk[64], signature[64];
    _Alignas(16) uint8_t prepared[GEZI_ED25519_PRIVATE_SIZE];
} in[KEYS];

static EVP_PKEY *openssl_keys[KEYS], *openssl_signers[KEYS];

static void keygen(uint8_t *out, size_t n)
{
    MUST(gezi_x25519_public(out, in[n].sk));
}

static void derive(uint8_t *out, size_t n)
{
    MUST(gezi_x25519(out, in[n].sk, in[n].peer));
}

static void sign(uint8_t *out, size_t n)
{
    MUST(gezi_sig_sign_prepared(out, 64, in[n].message, 32, NULL, 0, in[n].prepared));
}

static void verify(uint8_t *out, size_t n)
{
    *out = gezi_sig_verify(&gezi_ed25519, in[n].signature, 64, in[n].message, 32, NULL, 0, in[n].pk,
                           32) == GEZI_OK;
}

static void keygen_batch(uint8_t *out, size_t first)
{
    MUST(gezi_x25519_public_batch(ITEMS(gezi_x25519_public_item, {out + 32 * i, in[n].sk, GEZI_OK}),
                                  BATCH));
}

static void derive_batch(uint8_t *out, size_t first)
{
    MUST(gezi_x25519_batch(ITEMS(gezi_x25519_item, {out + 32 * i, in[n].sk, in[n].peer, GEZI_OK}),
                           BATCH));
}

static void sign_batch(uint8_t *out, size_t first)
{
    MUST(gezi_sig_sign_batch(
        &gezi_ed25519,
        ITEMS(gezi_sig_sign_item, {out + 64 * i, 64, in[n].message, 32, .key = in[n].prepared}),
        BATCH));
}

static void verify_batch(uint8_t *out, size_t first)
{
    memset(out,
           gezi_sig_verify_batch(&gezi_ed25519,
                                 ITEMS(gezi_sig_verify_item, {in[n].signature, 64, in[n].message,
                                                              32, .pk = in[n].pk, 32}),
                                 BATCH) == GEZI_OK,
           BATCH);
}

static void aws_keygen(uint8_t *out, size_t n)
{
    AWS_LC(X25519_public_from_private)(out, in[n].sk);
}

static void aws_derive(uint8_t *out, size_t n)
{
    REQUIRE(AWS_LC(X25519)(out, in[n].sk, in[n].peer));
}

static void aws_sign(uint8_t *out, size_t n)
{
    REQUIRE(AWS_LC(ED25519_sign)(out, in[n].message, 32, in[n].seed_and_pk));
}

static void aws_verify(uint8_t *out, size_t n)
{
    *out = AWS_LC(ED25519_verify)(in[n].message, 32, in[n].signature, in[n].pk) == 1;
}

static void dalek(uint8_t *out, size_t n)
{
    *out = dalek_verify(in[n].signature, in[n].message, in[n].pk);
}

static void openssl_keygen(uint8_t *out, size_t n)
{
    EVP_PKEY *const key = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, in[n].sk, 32);

    REQUIRE(EVP_PKEY_get_raw_public_key(key, out, &(size_t){32}));
    EVP_PKEY_free(key);
}

static void openssl_derive(uint8_t *out, size_t n)
{
    EVP_PKEY_CTX *const context = EVP_PKEY_CTX_new(openssl_keys[n], NULL);

    REQUIRE(EVP_PKEY_derive_init(context) == 1 &&
            EVP_PKEY_derive_set_peer(context, openssl_keys[(n + 1) % KEYS]) == 1 &&
            EVP_PKEY_derive(context, out, &(size_t){32}) == 1);
    EVP_PKEY_CTX_free(context);
}

static void openssl_sign(uint8_t *out, size_t n)
{
    EVP_MD_CTX *const context = EVP_MD_CTX_new();

    REQUIRE(EVP_DigestSignInit(context, NULL, NULL, NULL, openssl_signers[n]) &&
            EVP_DigestSign(context, out, &(size_t){64}, in[n].message, 32));
    EVP_MD_CTX_free(context);
}

static void openssl_verify(uint8_t *out, size_t n)
{
    EVP_MD_CTX *const context = EVP_MD_CTX_new();

    *out = EVP_DigestVerifyInit(context, NULL, NULL, NULL, openssl_signers[n]) &&
           EVP_DigestVerify(context, in[n].signature, 64, in[n].message, 32) == 1;
    EVP_MD_CTX_free(context);
}

typedef uint8_t (*output32)[32];
typedef const uint8_t (*input32)[32];

static void mb_keygen(uint8_t *out, size_t first)
{
    REQUIRE(mbx_x25519_public_key_mb8(ITEMS(output, (out + 32 * i)), ITEMS(input, in[n].sk)) == 0);
}

static void mb_derive(uint8_t *out, size_t first)
{
    REQUIRE(mbx_x25519_mb8(ITEMS(output, (out + 32 * i)), ITEMS(input, in[n].sk),
                           ITEMS(input, in[n].peer)) == 0);
}

static void mb_sign(uint8_t *out, size_t first)
{
    REQUIRE(mbx_ed25519_sign_mb8(ITEMS(output32, (out + 64 * i)),
                                 ITEMS(output32, (out + 64 * i + 32)), ITEMS(input, in[n].message),
                                 ITEMS(uint32_t, 32), ITEMS(input32, in[n].sk),
                                 ITEMS(input32, in[n].pk)) == 0);
}

static void mb_verify(uint8_t *out, size_t first)
{
    memset(out,
           mbx_ed25519_verify_mb8(
               ITEMS(input32, in[n].signature), ITEMS(input32, (in[n].signature + 32)),
               ITEMS(input, in[n].message), ITEMS(uint32_t, 32), ITEMS(input32, in[n].pk)) == 0,
           BATCH);
}

void compare_curve25519(void)
{
    const workload x = {"X25519", KEYS}, ed = {"Ed25519", KEYS};
    /* crypto_mb has these only for IFMA, so on other back ends the peer is AWS-LC. */
    const _Bool mb = strcmp(gezi_backend(), "avx512") == 0;
    const char *const peer_call = mb ? "crypto_mb" : "AWS-LC";

    fill_inputs(in, sizeof in);
    for (size_t n = 0; n < KEYS; n++) {
        keygen(in[n].peer, (n + 1) % KEYS);
        AWS_LC(ED25519_keypair_from_seed)(in[n].pk, in[n].seed_and_pk, in[n].sk);
        MUST(gezi_sig_prepare_private(&gezi_ed25519, in[n].prepared, sizeof in[n].prepared,
                                      in[n].sk, 32));
        aws_sign(in[n].signature, n);
        openssl_keys[n] = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, in[n].sk, 32);
        openssl_signers[n] = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, in[n].sk, 32);
    }
    compare(x, (comparison){"keygen", 32, keygen, "AWS-LC", aws_keygen, .target = {1.6, 0.9}});
    compare(x, (comparison){"derive", 32, derive, "AWS-LC", aws_derive, .target = {1.3, 0.9}});
    compare(x, (comparison){"batch keygen",
                            32,
                            keygen_batch,
                            peer_call,
                            mb ? mb_keygen : aws_keygen,
                            {1.1, 0},
                            BATCH,
                            mb});
    compare(x, (comparison){"batch derive",
                            32,
                            derive_batch,
                            peer_call,
                            mb ? mb_derive : aws_derive,
                            {1.1, 0},
                            BATCH,
                            mb});
    compare(ed, (comparison){"sign", 64, sign, "AWS-LC", aws_sign, .target = {1.5, 0.9}});
    compare(ed, (comparison){"verify", 1, verify, "dalek", dalek, .target = {1.3, 0}});
    compare(ed, (comparison){"verify", 1, verify, "AWS-LC", aws_verify, .target = {0, 0.9}});
    compare(
        ed,
        (comparison){
            "batch sign", 64, sign_batch, peer_call, mb ? mb_sign : aws_sign, {1.1, 0}, BATCH, mb});
    compare(ed, (comparison){"batch verify",
                             1,
                             verify_batch,
                             peer_call,
                             mb ? mb_verify : aws_verify,
                             {1.1, 0},
                             BATCH,
                             mb});
    compare_baseline(x, (comparison){"keygen", 32, keygen, .peer_call = openssl_keygen},
                     keygen_batch);
    compare_baseline(x, (comparison){"derive", 32, derive, .peer_call = openssl_derive},
                     derive_batch);
    compare_baseline(ed, (comparison){"sign", 64, sign, .peer_call = openssl_sign}, sign_batch);
    compare_baseline(ed, (comparison){"verify", 1, verify, .peer_call = openssl_verify},
                     verify_batch);
}
