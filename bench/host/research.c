/* Aigis-enc and Saber against their own peers, and CTRU and CNTR against the best at ML-KEM-768. */
#include "compare.h"
#include "peers.h"

#include <dlfcn.h>
#include <string.h>

enum { KEYS = 128, SS = 32 };

typedef struct {
    uint8_t seed[96], coins[32], pk[1184], sk[2400], ct[1088];
} inputs;

static inputs in[KEYS], ml_kem_in[KEYS];
static const gezi_kem *kem;

static void keygen(uint8_t *out, size_t i)
{
    MUST(gezi_kem_keygen_derand(kem, out, kem->pk_len, out + kem->pk_len, kem->sk_len, in[i].seed,
                                kem->seed_len));
}

static void encaps(uint8_t *out, size_t i)
{
    MUST(gezi_kem_encaps_derand(kem, out + SS, kem->ct_len, out, SS, in[i].pk, kem->pk_len,
                                in[i].coins, 32));
}

static void decaps(uint8_t *out, size_t i)
{
    MUST(gezi_kem_decaps(kem, out, SS, in[i].ct, kem->ct_len, in[i].sk, kem->sk_len));
}

static void set_up(const gezi_kem *chosen)
{
    uint8_t out[sizeof *in];

    kem = chosen;
    fill_inputs(in, sizeof in);
    for (size_t i = 0; i < KEYS; i++) {
        keygen(out, i);
        memcpy(in[i].pk, out, kem->pk_len);
        memcpy(in[i].sk, out + kem->pk_len, kem->sk_len);
        encaps(out, i);
        memcpy(in[i].ct, out + SS, kem->ct_len);
        in[i].ct[0] ^= i % 8 == 7; /* some are rejected */
    }
}

typedef struct {
    const char *peer;
    operation *run;
    speed_target target;
} peer_call;

/* The outputs are checked against the peer's only if it implements the same scheme. */
static void compare_kem(const gezi_kem *chosen, _Bool is_same_scheme, const peer_call others[3])
{
    static const char *const names[] = {"keygen", "encaps", "decaps"};
    operation *const ours[] = {keygen, encaps, decaps};
    const size_t lengths[] = {chosen->pk_len + chosen->sk_len, SS + chosen->ct_len, SS};

    set_up(chosen);
    for (size_t i = 0; i < 3; i++) {
        compare((workload){kem->name, KEYS},
                (comparison){names[i], is_same_scheme * lengths[i], ours[i], others[i].peer,
                             others[i].run, .target = others[i].target});
    }
}

static int (*pqmagic_keypair)(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
static int (*pqmagic_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins);
static int (*pqmagic_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* PQMagic's SHAKE and SM3 builds export the same names, so each is loaded with dlopen. */
static void load_pqmagic(const char *path)
{
    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    REQUIRE(library != NULL);
    pqmagic_keypair = dlsym(library, "pqmagic_aigis_enc_2_std_keypair_internal");
    pqmagic_enc = dlsym(library, "pqmagic_aigis_enc_2_std_enc_internal");
    pqmagic_dec = dlsym(library, "pqmagic_aigis_enc_2_std_dec");
}

static void magic_keygen(uint8_t *out, size_t i)
{
    pqmagic_keypair(out, out + kem->pk_len, in[i].seed);
}

static void magic_encaps(uint8_t *out, size_t i)
{
    pqmagic_enc(out + SS, out, in[i].pk, in[i].coins);
}

static void magic_decaps(uint8_t *out, size_t i)
{
    pqmagic_dec(out, in[i].ct, in[i].sk);
}

static const uint8_t *next_coins;

/* The linker sends the peer's requests for entropy here. */
int __wrap_PQCRYPTO_RUST_randombytes(uint8_t *out, size_t len)
{
    memcpy(out, next_coins, len);
    next_coins += len;
    return 0;
}

static void saber_keygen(uint8_t *out, size_t i)
{
    next_coins = in[i].seed;
    PQCLEAN_SABER_AVX2_crypto_kem_keypair(out, out + kem->pk_len);
}

static void saber_encaps(uint8_t *out, size_t i)
{
    next_coins = in[i].coins;
    PQCLEAN_SABER_AVX2_crypto_kem_enc(out + SS, out, in[i].pk);
}

static void saber_decaps(uint8_t *out, size_t i)
{
    PQCLEAN_SABER_AVX2_crypto_kem_dec(out, in[i].ct, in[i].sk);
}

static void grav_keygen(uint8_t *out, size_t i)
{
    graviola_keygen(out, out + GEZI_ML_KEM_768_PK_BYTES, ml_kem_in[i].seed);
}

static void grav_encaps(uint8_t *out, size_t i)
{
    graviola_encaps(out + SS, out, ml_kem_in[i].pk, ml_kem_in[i].coins);
}

static void aws_keygen(uint8_t *out, size_t i)
{
    REQUIRE(AWS_LC(ml_kem_768_keypair_deterministic)(
                out, &(size_t){GEZI_ML_KEM_768_PK_BYTES}, out + GEZI_ML_KEM_768_PK_BYTES,
                &(size_t){GEZI_ML_KEM_768_SK_BYTES}, ml_kem_in[i].seed) == 0);
}

static void aws_encaps(uint8_t *out, size_t i)
{
    REQUIRE(AWS_LC(ml_kem_768_encapsulate_deterministic)(
                out + SS, &(size_t){GEZI_ML_KEM_768_CT_BYTES}, out, &(size_t){SS}, ml_kem_in[i].pk,
                ml_kem_in[i].coins) == 0);
}

static void aws_decaps(uint8_t *out, size_t i)
{
    REQUIRE(AWS_LC(ml_kem_768_decapsulate)(out, &(size_t){SS}, ml_kem_in[i].ct, ml_kem_in[i].sk) ==
            0);
}

void compare_research_kems(void)
{
    const char *const magic = "PQMagic", *const saber = "pqcrypto-saber",
                      *const aws = "AWS-LC ML-KEM", *const grav = "graviola ML-KEM";
    const peer_call wide[] = {
        {grav, grav_keygen, {2.2, 0}}, {grav, grav_encaps, {2.2, 0}}, {aws, aws_decaps, {2.3, 0}}};
    const peer_call narrow[] = {
        {aws, aws_keygen, {0, 1.2}}, {aws, aws_encaps, {0, 1.2}}, {aws, aws_decaps, {0, 1.2}}};
    const peer_call *const ml_kem = strcmp(gezi_backend(), "avx512") == 0 ? wide : narrow;

    load_pqmagic(PEER_FOLDER "/pqmagic-shake/libpqmagic_std.so");
    compare_kem(&gezi_aigis_enc_2, 1,
                (peer_call[]){{magic, magic_keygen, {8, 4}},
                              {magic, magic_encaps, {9, 4}},
                              {magic, magic_decaps, {14, 4}}});
    load_pqmagic(PEER_FOLDER "/pqmagic-sm3/libpqmagic_std.so");
    compare_kem(&gezi_aigis_enc_2_sm3, 1,
                (peer_call[]){{magic, magic_keygen, {6, 3}},
                              {magic, magic_encaps, {6, 3}},
                              {magic, magic_decaps, {6, 3}}});
    compare_kem(&gezi_saber, 1,
                (peer_call[]){{saber, saber_keygen, {1.5, 1.05}},
                              {saber, saber_encaps, {1.7, 1.05}},
                              {saber, saber_decaps, {1.8, 1.05}}});
    set_up(&gezi_ml_kem_768);
    memcpy(ml_kem_in, in, sizeof in);
    compare_kem(&gezi_ctru_768, 0, ml_kem);
    compare_kem(&gezi_cntr_768, 0, ml_kem);
}
