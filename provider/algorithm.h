/* The algorithms that the provider offers, as data. */
#pragma once

#include <gezi/gezi.h>

#include <stdbool.h>

/* All but SM2, whose keys the default provider keeps. */
#define EACH_ALGORITHM(DO)                                                                         \
    DO(X25519_MLKEM768)                                                                            \
    DO(SM2_MLKEM768)                                                                               \
    DO(MLKEM512)                                                                                   \
    DO(MLKEM768)                                                                                   \
    DO(MLKEM1024)                                                                                  \
    DO(X25519)                                                                                     \
    DO(CURVE_SM2)                                                                                  \
    DO(ED25519)                                                                                    \
    DO(ML_DSA_44)                                                                                  \
    DO(ML_DSA_65)                                                                                  \
    DO(ML_DSA_87)

#define ENUMERATE(id) id,
typedef enum { EACH_ALGORITHM(ENUMERATE) SM2, ALGORITHMS } algorithm_id;

typedef struct {
    const char *name;
    const gezi_kem *kem;
    const gezi_sig *keys; /* the scheme whose keys it has; with neither, they are X25519's */
    uint16_t bits, security_bits, category;
    const char *group, *tls_signature; /* its name in TLS, as one or the other */
    uint16_t tls_id;
    uint8_t identifier[13]; /* a signature's AlgorithmIdentifier */
} algorithm;

extern const algorithm algorithms[ALGORITHMS];

#define IS(which, id) ((which) == &algorithms[id])

/* Before 3.5, OpenSSL can neither read nor write its keys. */
enum { ML_DSA_SINCE = 305 };

static inline bool is_ml_dsa(const algorithm *which)
{
    return which >= &algorithms[ML_DSA_44] && which <= &algorithms[ML_DSA_87];
}

/* Whether it shares its name with an algorithm of OpenSSL's. */
static inline bool has_public_name(const algorithm *which)
{
    return which->group == NULL || IS(which, X25519);
}

size_t public_len(const algorithm *which);
size_t private_len(const algorithm *which);

/* The most that one operation writes. */
size_t output_len(const algorithm *which);

/* Writes count fresh pairs, each a public key and then its private one. */
gezi_status generate_pairs(const algorithm *which, uint8_t *pairs, size_t count);
