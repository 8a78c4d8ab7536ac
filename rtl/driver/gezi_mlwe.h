/*
 * ML-KEM on the gezi_mlwe processor. Gezi does the hashing, and the processor the polynomial work.
 * The calls are those of gezi/kem.h, with a bus, and give the same bytes.
 *
 * kem is one of the three ML-KEM descriptors, and sk is expanded. coins may be NULL, for fresh
 * ones. A bus that fails, or a processor that reports an error, gives GEZI_ERR_STATE. Each call
 * ends by clearing the processor, and wipes its own buffers but not the stack below them.
 */
#ifndef GEZI_MLWE_H
#define GEZI_MLWE_H

#include <gezi/kem.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *context;
    void (*write_register)(void *context, unsigned address, uint32_t value);
    uint32_t (*read_register)(void *context, unsigned address);
    /*
     * Sends one packet while it receives another, as little-endian words, and returns 0 once both
     * are whole. The processor answers before it has read all, so both must move at once.
     */
    int (*transfer)(void *context, uint8_t *out, size_t out_len, const uint8_t *in, size_t in_len);
} gezi_mlwe_bus;

__attribute__((warn_unused_result)) gezi_status gezi_mlwe_keygen(const gezi_mlwe_bus *bus,
                                                                 const gezi_kem *kem, uint8_t *pk,
                                                                 size_t pk_len, uint8_t *sk,
                                                                 size_t sk_len,
                                                                 const uint8_t coins[64]);

__attribute__((warn_unused_result)) gezi_status gezi_mlwe_encaps(
    const gezi_mlwe_bus *bus, const gezi_kem *kem, uint8_t *ct, size_t ct_len, uint8_t *ss,
    size_t ss_len, const uint8_t *pk, size_t pk_len, const uint8_t coins[32]);

__attribute__((warn_unused_result)) gezi_status gezi_mlwe_decaps(const gezi_mlwe_bus *bus,
                                                                 const gezi_kem *kem, uint8_t *ss,
                                                                 size_t ss_len, const uint8_t *ct,
                                                                 size_t ct_len, const uint8_t *sk,
                                                                 size_t sk_len);

#ifdef __cplusplus
}
#endif

#endif
