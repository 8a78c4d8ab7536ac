/* SM2 encryption (GB/T 32918.4). */
#include "schemes/sm2/sm2.h"

enum { C3 = 65, C2 = C3 + 32 };

typedef enum {
    ENCRYPT,      /* writes the result to out, and C3 of the input to c3 */
    RECOMPUTE_C3, /* writes only C3 of the result to c3 */
    DECRYPT       /* writes only the result to out */
} mask_pass;

/* XORs the input with the KDF's mask for the shared point. Fails if that mask is all zeros. */
static bool apply_mask(mask_pass pass, uint8_t *out, uint8_t c3[32], const uint8_t *in, size_t len,
                       const gezi_sm2_encoding shared)
{
    gezi_block_hash input, hash;
    uint8_t bits = 0;

    sm3_start(&input);
    sm3_feed(&input, shared + 1, 64);
    sm3_start(&hash);
    sm3_feed(&hash, shared + 1, 32);
    for (size_t done = 0; done < len; done += 32) {
        const size_t part = len - done < 32 ? len - done : 32;
        uint8_t block[32];

        gezi_sm2_kdf_block(block, &input, done / 32);
        for (size_t i = 0; i < part; i++) {
            bits |= block[i];
            block[i] ^= in[done + i];
        }
        sm3_feed(&hash, pass == ENCRYPT ? in + done : block, pass != DECRYPT ? part : 0);
        if (pass != RECOMPUTE_C3) {
            memcpy(out + done, block, part);
        }
    }
    if (pass != DECRYPT) {
        sm3_feed(&hash, shared + 33, 32);
        sm3_finish(&hash, c3);
    }
    /* Declassifying this is safe: both sides reject a mask of zeros, so it protects nothing. */
    return gezi_declassified(gezi_ct_mask_less(0, bits)) != 0;
}

bool gezi_sm2_encrypt_with(uint8_t *ct, const uint8_t *msg, size_t msg_len, gezi_u256 k,
                           const gezi_sm2_affine *pk, gezi_stack_mark *mark)
{
    gezi_sm2_encoding shared;

    gezi_sm2_base_products((gezi_sm2_encoding *)ct, &k, 1, mark);
    gezi_sm2_products(&shared, &k, pk, 1, mark);
    return apply_mask(ENCRYPT, ct + C2, ct + C3, msg, msg_len, shared);
}

gezi_status gezi_sm2_open(uint8_t *msg, size_t msg_len, const uint8_t *ct, const uint8_t sk[32],
                          gezi_stack_mark *mark)
{
    gezi_sm2_encoding shared;
    gezi_sm2_affine c1;
    uint8_t check[32];
    gezi_u256 d;

    gezi_stack_note(mark);
    if (!gezi_sm2_load_key(&d, sk)) {
        return GEZI_ERR_PRIVATE_KEY;
    }
    if (!gezi_sm2_load_point(&c1, ct)) {
        return GEZI_ERR_CIPHERTEXT;
    }
    gezi_sm2_products(&shared, &d, &c1, 1, mark);
    /*
     * The first pass only checks C3, so that no unauthenticated plaintext is ever written. Its
     * verdict is public, as the result of the call.
     */
    if (!apply_mask(RECOMPUTE_C3, msg, check, ct + C2, msg_len, shared) ||
        gezi_declassified(gezi_ct_mask_differ(check, ct + C3, 32)) != 0) {
        return GEZI_ERR_CIPHERTEXT;
    }
    apply_mask(DECRYPT, msg, check, ct + C2, msg_len, shared);
    return GEZI_OK;
}
