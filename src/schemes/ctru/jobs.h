/* CTRU's side of schemes/kem.h. */
#pragma once

#include "schemes/ctru/params.h"
#include "schemes/kem.h"

/* A prepared key. Its elements are h_hat, and then in a private key the two transforms of f. */
typedef struct {
    uint8_t id[64], z[64]; /* padded, which keeps the elements aligned */
    gezi_element16 elements[];
} ctru_prepared_key;

#define CTRU_PREPARED_PUBLIC(n) (sizeof(ctru_prepared_key) + sizeof(int16_t) * (n))
#define CTRU_PREPARED_PRIVATE(n) (sizeof(ctru_prepared_key) + 3 * sizeof(int16_t) * (n))

extern gezi_kem_function *const gezi_ctru_functions[GEZI_KEM_OPERATIONS];
