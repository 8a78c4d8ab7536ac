/*
 * The private ciphers, wiped as a public call would wipe them. Here nothing else deepens the wipe,
 * and the lengths reach every loop of every kernel.
 */
#include "cipher/aead.h"
#include "cipher/cbc.h"
#include "secrets.h"

enum { LONG = (GEZI_X86_BACKENDS ? 3072 : 1024) + 600, MEDIUM = GEZI_SIMD ? 300 : 40, SHORT = 20 };

static uint8_t key[32], plain[LONG], sealed[LONG + GEZI_AEAD_TAG_BYTES], opened[LONG];
static const uint8_t nonce[GEZI_BLOCK_BYTES];

/* The forgery differs in its associated data. */
static void seal_open_and_refuse(const gezi_aead *aead, size_t len)
{
    const size_t sealed_len = len + GEZI_AEAD_TAG_BYTES;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;

    GEZI_RUN_WITHOUT_PRODUCTS(&mark, aead->seal(sealed, key, nonce, nonce, 5, plain, len, &mark));
    for (size_t aad_len = 4; aad_len <= 5; aad_len++) {
        bool is_accepted;

        mark = GEZI_STACK_UNMARKED;
        GEZI_RUN_WITHOUT_PRODUCTS(
            &mark, is_accepted =
                       aead->open(opened, key, nonce, nonce, aad_len, sealed, sealed_len, &mark));
        CHECK(is_accepted == (aad_len == 5));
    }
}

static void encrypt_and_decrypt(const gezi_block_cipher *cipher)
{
    static size_t len;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    bool is_accepted;

    GEZI_RUN_AND_WIPE(&mark, gezi_cbc_encrypt(sealed, cipher, key, nonce, plain, SHORT, &mark));
    mark = GEZI_STACK_UNMARKED;
    GEZI_RUN_AND_WIPE(&mark,
                      is_accepted = gezi_cbc_decrypt(opened, &len, cipher, key, nonce, sealed,
                                                     GEZI_CBC_BYTES((size_t)SHORT), &mark));
    CHECK(is_accepted && len == SHORT);
}

static void chacha_short(void)
{
    seal_open_and_refuse(&gezi_chacha20_poly1305, SHORT);
}

static void chacha_medium(void)
{
    seal_open_and_refuse(&gezi_chacha20_poly1305, MEDIUM);
}

/* With AVX-512, a batch and a set of rows. */
static void chacha_kibibyte(void)
{
    seal_open_and_refuse(&gezi_chacha20_poly1305, GEZI_X86_BACKENDS ? 1024 : SHORT);
}

/* With AVX-512, the longest key stream that is held on the stack. */
static void chacha_packet(void)
{
    seal_open_and_refuse(&gezi_chacha20_poly1305, GEZI_X86_BACKENDS ? 1983 : SHORT);
}

static void chacha_long(void)
{
    seal_open_and_refuse(&gezi_chacha20_poly1305, LONG);
}

static void aes_gcm(void)
{
    seal_open_and_refuse(&gezi_aes_256_gcm, MEDIUM);
}

static void aes_cbc(void)
{
    encrypt_and_decrypt(&gezi_aes_192);
}

static void sm4_cbc(void)
{
    encrypt_and_decrypt(&gezi_sm4);
}

void set_up_cipher_case(secret_case *test_case, uint8_t variant)
{
    static const secret_call calls[] = {
        CALL(chacha_short),  CALL(chacha_medium), CALL(chacha_kibibyte),
        CALL(chacha_packet), CALL(chacha_long),   CALL(aes_gcm),
        CALL(aes_cbc),       CALL(sm4_cbc),       {0}};

    *test_case = (secret_case){"Ciphers", calls, {{key, sizeof key}, {plain, sizeof plain}}};
    for (size_t i = 0; i < 2; i++) {
        fill_secret(test_case->secrets[i], 100 * (size_t)(variant + 1) + i);
    }
}
