/* Chooses a ring's method, and makes its tables. */
#include "toolkit/ring.h"

#include <stdlib.h>

/*
 * The smallest block size for which q has the roots of unity, or 0 if none up to GEZI_MAX_BLOCK
 * does. Larger blocks would be slower than the CRT.
 */
static size_t block_of(size_t n, uint64_t q)
{
    for (size_t block = 1, size = n; block <= GEZI_MAX_BLOCK && size >= 2; block *= 2, size /= 2) {
        if (((q - 1) & (2 * size - 1)) == 0) {
            return gezi_is_prime(q) ? block : 0;
        }
    }
    return 0;
}

gezi_status gezi_ring_create(gezi_ring **ring, size_t n, uint64_t q)
{
    gezi_mod mod;

    if (ring == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    *ring = NULL;
    if (!gezi_is_degree(n)) {
        return GEZI_ERR_DEGREE;
    }
    GEZI_TRY(gezi_mod_init(&mod, q));
    const size_t block = block_of(n, q), size = block != 0 ? n >> gezi_log2(block) : n;
    const size_t prime_len = gezi_crt_word_len(&mod);
    const size_t primes = gezi_crt_count(&mod, prime_len, n, GEZI_RING_MAX_COLUMNS);
    const size_t tables_len = block != 0 ? gezi_transform_tables_len(size, block, mod.word_len)
                                         : primes * gezi_transform_tables_len(n, 1, prime_len);
    gezi_whole_ring *const whole = malloc(sizeof *whole + 63 + tables_len);

    if (whole == NULL) {
        return GEZI_ERR_MEMORY;
    }
    whole->shown = (gezi_ring){mod, n, GEZI_RING_CRT, block, 0};
    if (block != 0) {
        gezi_transform_init(&whole->transform, &mod, size, block, gezi_line_from(whole + 1));
        whole->shown.method = block == 1 ? GEZI_RING_FULL_NTT : GEZI_RING_INCOMPLETE_NTT;
        whole->shown.root = whole->transform.root;
    } else {
        gezi_crt_init(&whole->crt, &mod, prime_len, n, primes, gezi_line_from(whole + 1));
    }
    *ring = &whole->shown;
    return GEZI_OK;
}

void gezi_ring_free(gezi_ring *ring)
{
    free(ring);
}

size_t gezi_ring_work_len(const gezi_ring *ring, size_t columns)
{
    return ring != NULL ? gezi_ring_workspace_bytes(ring, columns) : 0;
}
