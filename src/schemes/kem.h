/* What a KEM gives the API. The API checks pointers and lengths, draws coins and wipes. */
#pragma once

#include "base/wipe.h"
#include "schemes/key_form.h"

#include <gezi/kem.h>

/* The most jobs that a scheme is given at once. */
enum { GEZI_KEM_GROUP = GEZI_GROUP };

typedef enum {
    /*                          public_out  secret_out  key       ct   coins */
    GEZI_KEM_KEYGEN,          /* pk         sk          -         -    seed  */
    GEZI_KEM_ENCAPS,          /* ct         ss          pk        -    yes   */
    GEZI_KEM_DECAPS,          /* -          ss          sk        yes  -     */
    GEZI_KEM_PUBLIC_KEY,      /* pk         -           sk        -    -     */
    GEZI_KEM_PREPARE_PUBLIC,  /* prepared   -           pk        -    -     */
    GEZI_KEM_PREPARE_PRIVATE, /* -          prepared    sk        -    -     */
    GEZI_KEM_ENCAPS_PREPARED, /* ct         ss          prepared  -    yes   */
    GEZI_KEM_DECAPS_PREPARED, /* -          ss          prepared  yes  -     */
    GEZI_KEM_OPERATIONS
} gezi_kem_operation;

/* The buffers of one operation, by the table above. sk is never a seed. */
typedef struct {
    uint8_t *public_out;
    uint8_t *secret_out;
    const uint8_t *key;
    const uint8_t *ct;
    const uint8_t *coins;
    gezi_status status; /* GEZI_OK, until the scheme refuses the key */
} gezi_kem_job;

/* Runs count jobs of one operation. Only the first three get more than one. It may change them. */
typedef gezi_stack_mark gezi_kem_function(const void *params, gezi_kem_job *jobs, size_t count);

/* Defines one of these as a call of another that takes one more argument. */
#define GEZI_KEM_VARIANT(name, function, argument)                                                 \
    static gezi_stack_mark name(const void *params, gezi_kem_job *jobs, size_t count)              \
    {                                                                                              \
        return function(params, jobs, count, argument);                                            \
    }

struct gezi_kem_scheme {
    gezi_kem_function *const *functions; /* by operation */
    const void *params;
    size_t public_size; /* of a prepared key */
    size_t private_size;
    gezi_key_form file;
};
