#include "compare.h"
#include "peers.h"

/* Each message has its own coins, and they share the keys in turn. */
enum { KEYS = 64, MESSAGES = 1024, PREPARED_KEYS = 8, MESSAGE_LEN = 32 };

typedef struct {
    const gezi_sig *sig;
    aws_sig_keygen *keygen;
    aws_sig_sign *sign;
    aws_sig_verify *verify;
} parameter_set;

#define PARAMETER_SET(set)                                                                         \
    (parameter_set)                                                                                \
    {                                                                                              \
        &gezi_ml_dsa_##set, AWS_LC(ml_dsa_##set##_keypair_internal),                               \
            AWS_LC(ml_dsa_##set##_sign_internal), AWS_LC(ml_dsa_##set##_verify)                    \
    }

static parameter_set aws;
static const gezi_sig *sig;
static size_t key_count;

static struct {
    uint8_t pk[GEZI_ML_DSA_87_PK_BYTES];
    uint8_t sk[GEZI_ML_DSA_87_SK_BYTES];
    uint8_t signature[GEZI_ML_DSA_87_SIGNATURE_BYTES]; /* of the message of the same number */
    void *public_key, *private_key;
} keys[KEYS];

static struct {
    uint8_t message[MESSAGE_LEN];
    uint8_t coins[GEZI_ML_DSA_COINS_BYTES];
} in[MESSAGES];

static void keygen(uint8_t *out, size_t i)
{
    MUST(gezi_sig_keygen_derand(sig, out, sig->pk_len, out + sig->pk_len, sig->sk_len, in[i].coins,
                                sig->seed_len));
}

static void sign(uint8_t *out, size_t i)
{
    MUST(gezi_sig_sign_derand(sig, out, sig->signature_len, in[i].message, MESSAGE_LEN, NULL, 0,
                              keys[i % key_count].sk, sig->sk_len, in[i].coins, sig->coins_len));
}

static void sign_prepared(uint8_t *out, size_t i)
{
    MUST(gezi_sig_sign_prepared_derand(out, sig->signature_len, in[i].message, MESSAGE_LEN, NULL, 0,
                                       keys[i % key_count].private_key, in[i].coins,
                                       sig->coins_len));
}

static void verify(uint8_t *out, size_t i)
{
    *out = gezi_sig_verify(sig, keys[i].signature, sig->signature_len, in[i].message, MESSAGE_LEN,
                           NULL, 0, keys[i].pk, sig->pk_len) == GEZI_OK;
}

static void verify_prepared(uint8_t *out, size_t i)
{
    *out = gezi_sig_verify_prepared(keys[i].signature, sig->signature_len, in[i].message,
                                    MESSAGE_LEN, NULL, 0, keys[i].public_key) == GEZI_OK;
}

static void aws_keygen(uint8_t *out, size_t i)
{
    REQUIRE(aws.keygen(out, out + sig->pk_len, in[i].coins));
}

static void aws_sign(uint8_t *out, size_t i)
{
    static const uint8_t pure_without_context[2] = {0, 0};
    size_t len = sig->signature_len;

    REQUIRE(aws.sign(keys[i % key_count].sk, out, &len, in[i].message, MESSAGE_LEN,
                     pure_without_context, 2, in[i].coins));
}

static void aws_verify(uint8_t *out, size_t i)
{
    *out = aws.verify(keys[i].pk, keys[i].signature, sig->signature_len, in[i].message, MESSAGE_LEN,
                      NULL, 0) == 1;
    REQUIRE(*out);
}

static void compare_set(parameter_set set, speed_target keygen_and_verify, speed_target signing)
{
    const workload load = {set.sig->name, KEYS};

    aws = set;
    sig = set.sig;
    key_count = KEYS;
    fill_inputs(in, sizeof in);
    for (size_t i = 0; i < KEYS; i++) {
        MUST(gezi_sig_keygen_derand(sig, keys[i].pk, sig->pk_len, keys[i].sk, sig->sk_len,
                                    in[i].coins, sig->seed_len));
        sign(keys[i].signature, i);
    }
    compare(load, (comparison){"keygen", sig->pk_len + sig->sk_len, keygen, "AWS-LC", aws_keygen,
                               .target = keygen_and_verify});
    compare((workload){sig->name, MESSAGES},
            (comparison){"sign", sig->signature_len, sign, "AWS-LC", aws_sign, .target = signing});
    compare(load,
            (comparison){"verify", 1, verify, "AWS-LC", aws_verify, .target = keygen_and_verify});
}

void compare_ml_dsa(void)
{
    compare_set(PARAMETER_SET(44), (speed_target){2, 0}, (speed_target){2, 0});
    compare_set(PARAMETER_SET(87), (speed_target){2, 0}, (speed_target){2, 0});
    compare_set(PARAMETER_SET(65), (speed_target){2.7, 1.1}, (speed_target){2.3, 1.1});

    key_count = PREPARED_KEYS;
    for (size_t i = 0; i < PREPARED_KEYS; i++) {
        keys[i].public_key = malloc(gezi_sig_public_size(sig));
        keys[i].private_key = malloc(gezi_sig_private_size(sig));
        MUST(gezi_sig_prepare_public(sig, keys[i].public_key, gezi_sig_public_size(sig), keys[i].pk,
                                     sig->pk_len));
        MUST(gezi_sig_prepare_private(sig, keys[i].private_key, gezi_sig_private_size(sig),
                                      keys[i].sk, sig->sk_len));
    }
    compare((workload){sig->name, MESSAGES},
            (comparison){"prepared sign", sig->signature_len, sign_prepared, "AWS-LC", aws_sign,
                         .target = {3, 0}});
    compare_cold_and_warm((workload){sig->name, PREPARED_KEYS},
                          (comparison){"prepared verify", 1, verify_prepared, "AWS-LC", aws_verify,
                                       .target = {6, 0}});
}
