/* What the parts of the OpenSSL provider share. It calls nothing in libcrypto, so one binary serves
 * every version. */
#pragma once

#include "algorithm.h"
#include "warm_up.h"

#include <openssl/core_dispatch.h>

#include <stdatomic.h>

/* The order of the counters file, which is a promise. */
typedef enum {
    COUNT_KEYGEN,
    COUNT_DERIVE,
    COUNT_ENCAPS,
    COUNT_DECAPS,
    COUNT_SIGN,
    COUNT_VERIFY,
    COUNT_REFILL,
    COUNT_TOUCH,
    COUNTERS
} counter;

/* One for each library context that loads the module. */
typedef struct provider {
    const OSSL_CORE_HANDLE *core;
    const OSSL_DISPATCH *core_functions;
    unsigned version; /* OpenSSL's, as 305 for 3.5 */

    const OSSL_DISPATCH *_Atomic stock; /* the default provider, or NULL while it is not active */
    void *stock_context;

    size_t pool_size;
    warm_up warm_up;
    const char *problem; /* with a setting, or NULL */

    _Atomic uint64_t counts[COUNTERS];
    uint32_t *shared_words; /* the counters file, or NULL. Only the kernel may touch it */
} provider;

void read_settings(provider *self);

void count(provider *self, counter which);
uint64_t operations_so_far(const provider *self);

/* These return OpenSSL's 1 or 0, and put the cause of a 0 on its error queue. */
int fail(const provider *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
int passed(const provider *self, gezi_status status);

/* Runs an operation with enough stack, and counts it. */
int counted(provider *self, counter which, int (*operation)(void *), void *arguments);

/* Zeroed memory, or NULL and an error. */
void *allocate(const provider *self, size_t len);
void release(void *memory, size_t len);

int describe_groups(OSSL_CALLBACK *callback, void *argument);
int describe_signatures(const provider *self, OSSL_CALLBACK *callback, void *argument);

extern const OSSL_DISPATCH *const key_managers[SM2];
extern const OSSL_DISPATCH exchange_functions[], kem_functions[];
extern const OSSL_DISPATCH ed25519_functions[], sm2_functions[], ml_dsa_functions[];

/* An entry of a dispatch table. The compiler holds the function to OpenSSL's type for it. */
#define FUNCTION(id, type, function)                                                               \
    {OSSL_FUNC_##id, (void (*)(void))(1 ? (function) : (OSSL_FUNC_##type##_fn *)NULL)}
