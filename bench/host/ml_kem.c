#include "compare.h"
#include "peers.h"

/* Too many keys for a branch predictor to learn their rejection sampling. */
enum { KEYS = 256, PREPARED_KEYS = 32, BATCH = 8, SS = GEZI_ML_KEM_SS_BYTES };

typedef struct {
    const gezi_kem *kem;
    aws_kem_keygen *keygen;
    aws_kem_encaps *encaps;
    aws_kem_decaps *decaps;
} parameter_set;

#define PARAMETER_SET(set)                                                                         \
    (parameter_set)                                                                                \
    {                                                                                              \
        &gezi_ml_kem_##set, AWS_LC(ml_kem_##set##_keypair_deterministic),                          \
            AWS_LC(ml_kem_##set##_encapsulate_deterministic), AWS_LC(ml_kem_##set##_decapsulate)   \
    }

static parameter_set aws;
static const gezi_kem *kem;

static struct {
    uint8_t seed[GEZI_ML_KEM_SEED_BYTES];
    uint8_t coins[GEZI_ML_KEM_COINS_BYTES];
    uint8_t pk[GEZI_ML_KEM_1024_PK_BYTES];
    uint8_t sk[GEZI_ML_KEM_1024_SK_BYTES];
    uint8_t ct[GEZI_ML_KEM_1024_CT_BYTES];
} in[KEYS];

static void *our_keys[PREPARED_KEYS], *graviola_keys[PREPARED_KEYS];

static void keygen(uint8_t *out, size_t i)
{
    MUST(gezi_kem_keygen_derand(kem, out, kem->pk_len, out + kem->pk_len, kem->sk_len, in[i].seed,
                                kem->seed_len));
}

static void encaps(uint8_t *out, size_t i)
{
    MUST(gezi_kem_encaps_derand(kem, out + SS, kem->ct_len, out, SS, in[i].pk, kem->pk_len,
                                in[i].coins, kem->coins_len));
}

static void decaps(uint8_t *out, size_t i)
{
    MUST(gezi_kem_decaps(kem, out, SS, in[i].ct, kem->ct_len, in[i].sk, kem->sk_len));
}

static void decaps_prepared(uint8_t *out, size_t i)
{
    MUST(gezi_kem_decaps_prepared(out, SS, in[i].ct, kem->ct_len, our_keys[i]));
}

static void keygen_batch(uint8_t *out, size_t first)
{
    gezi_kem_keygen_item items[BATCH];

    for (size_t i = 0; i < BATCH; i++, out += kem->pk_len + kem->sk_len) {
        items[i] = (gezi_kem_keygen_item){out,         kem->pk_len,        out + kem->pk_len,
                                          kem->sk_len, in[first + i].seed, kem->seed_len,
                                          GEZI_OK};
    }
    MUST(gezi_kem_keygen_batch(kem, items, BATCH));
}

static void encaps_batch(uint8_t *out, size_t first)
{
    gezi_kem_encaps_item items[BATCH];

    for (size_t i = 0; i < BATCH; i++, out += SS + kem->ct_len) {
        items[i] = (gezi_kem_encaps_item){out + SS,
                                          kem->ct_len,
                                          out,
                                          SS,
                                          in[first + i].pk,
                                          kem->pk_len,
                                          in[first + i].coins,
                                          kem->coins_len,
                                          GEZI_OK};
    }
    MUST(gezi_kem_encaps_batch(kem, items, BATCH));
}

static void decaps_batch(uint8_t *out, size_t first)
{
    gezi_kem_decaps_item items[BATCH];

    for (size_t i = 0; i < BATCH; i++, out += SS) {
        items[i] = (gezi_kem_decaps_item){
            out, SS, in[first + i].ct, kem->ct_len, in[first + i].sk, kem->sk_len, GEZI_OK};
    }
    MUST(gezi_kem_decaps_batch(kem, items, BATCH));
}

static void aws_keygen(uint8_t *out, size_t i)
{
    size_t pk_len = kem->pk_len, sk_len = kem->sk_len;

    REQUIRE(aws.keygen(out, &pk_len, out + kem->pk_len, &sk_len, in[i].seed) == 0);
}

static void aws_encaps(uint8_t *out, size_t i)
{
    size_t ct_len = kem->ct_len, ss_len = SS;

    REQUIRE(aws.encaps(out + SS, &ct_len, out, &ss_len, in[i].pk, in[i].coins) == 0);
}

static void aws_decaps(uint8_t *out, size_t i)
{
    size_t ss_len = SS;

    REQUIRE(aws.decaps(out, &ss_len, in[i].ct, in[i].sk) == 0);
}

static void grav_keygen(uint8_t *out, size_t i)
{
    graviola_keygen(out, out + kem->pk_len, in[i].seed);
}

static void grav_encaps(uint8_t *out, size_t i)
{
    graviola_encaps(out + SS, out, in[i].pk, in[i].coins);
}

static void grav_decaps(uint8_t *out, size_t i)
{
    graviola_decaps(out, in[i].ct, graviola_keys[i]);
}

static void compare_aws(parameter_set set, speed_target keygen_and_encaps,
                        speed_target decapsulation)
{
    const workload load = {set.kem->name, KEYS};
    uint8_t ss[SS];

    aws = set;
    kem = set.kem;
    fill_inputs(in, sizeof in);
    for (size_t i = 0; i < KEYS; i++) {
        MUST(gezi_kem_keygen_derand(kem, in[i].pk, kem->pk_len, in[i].sk, kem->sk_len, in[i].seed,
                                    kem->seed_len));
        MUST(gezi_kem_encaps_derand(kem, in[i].ct, kem->ct_len, ss, SS, in[i].pk, kem->pk_len,
                                    in[i].coins, kem->coins_len));
        in[i].ct[0] ^= i % 8 == 7; /* some are rejected */
    }
    compare(load, (comparison){"keygen", kem->pk_len + kem->sk_len, keygen, "AWS-LC", aws_keygen,
                               .target = keygen_and_encaps});
    compare(load, (comparison){"encaps", SS + kem->ct_len, encaps, "AWS-LC", aws_encaps,
                               .target = keygen_and_encaps});
    compare(load,
            (comparison){"decaps", SS, decaps, "AWS-LC", aws_decaps, .target = decapsulation});
}

void compare_ml_kem(void)
{
    compare_aws(PARAMETER_SET(512), (speed_target){1.8, 0}, (speed_target){1.8, 0});
    compare_aws(PARAMETER_SET(1024), (speed_target){1.8, 0}, (speed_target){1.8, 0});
    compare_aws(PARAMETER_SET(768), (speed_target){0, 1.1}, (speed_target){3, 1.2});

    const workload load = {kem->name, KEYS};
    const size_t keys = kem->pk_len + kem->sk_len;
    const size_t capsule = SS + kem->ct_len;

    compare(load,
            (comparison){"keygen", keys, keygen, "graviola", grav_keygen, .target = {1.5, 1.05}});
    compare(load, (comparison){"encaps", capsule, encaps, "graviola", grav_encaps,
                               .target = {1.5, 1.05}});
    compare(load, (comparison){"batch keygen",
                               keys,
                               keygen_batch,
                               "graviola",
                               grav_keygen,
                               {2.5, 1.2},
                               .batch = BATCH});
    compare(load, (comparison){"batch encaps",
                               capsule,
                               encaps_batch,
                               "graviola",
                               grav_encaps,
                               {2.5, 1.2},
                               .batch = BATCH});
    compare(load,
            (comparison){
                "batch decaps", SS, decaps_batch, "AWS-LC", aws_decaps, {4, 1.4}, .batch = BATCH});

    for (size_t i = 0; i < PREPARED_KEYS; i++) {
        our_keys[i] = malloc(gezi_kem_private_size(kem));
        MUST(gezi_kem_prepare_private(kem, our_keys[i], gezi_kem_private_size(kem), in[i].sk,
                                      kem->sk_len));
        graviola_keys[i] = graviola_prepare(in[i].seed);
    }
    compare((workload){kem->name, PREPARED_KEYS},
            (comparison){"prepared decaps", SS, decaps_prepared, "graviola", grav_decaps,
                         .target = {1.4, 0}});
}
