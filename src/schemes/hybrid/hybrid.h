/* ML-KEM-768 beside a curve. Every value is the two halves', in the order that the curve gives. */
#pragma once

#include "schemes/kem.h"

#include <gezi/hybrid.h>
#include <gezi/ml_kem.h>

enum { GEZI_HYBRID_MAX_POINT = 65 };

/* Private keys, coins and secrets of the curve all have 32 bytes. */
typedef struct {
    size_t point_len;
    bool comes_first;
    bool is_x_wing; /* the private key is a seed, and a hash joins the secrets */
    void (*derive_key)(uint8_t sk[32], const uint8_t coins[32]);
    /* Secrets, or without peers public keys. Sets the status of each item that it refuses. */
    void (*multiply)(uint8_t *const out[], const uint8_t *const keys[],
                     const uint8_t *const peers[], gezi_kem_job *jobs, size_t count,
                     gezi_stack_mark *mark);
} gezi_hybrid_curve;

extern gezi_kem_function *const gezi_hybrid_functions[GEZI_KEM_OPERATIONS];

/* The macros of ML-KEM bound its prepared keys, with room to spare for the curve's half. */
#define GEZI_HYBRID_SCHEME(curve, ...)                                                             \
    &(const struct gezi_kem_scheme)                                                                \
    {                                                                                              \
        gezi_hybrid_functions, curve, GEZI_ML_KEM_768_PUBLIC_SIZE, GEZI_ML_KEM_768_PRIVATE_SIZE,   \
            __VA_ARGS__                                                                            \
    }
