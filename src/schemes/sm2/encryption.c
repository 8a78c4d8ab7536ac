/* SM2 encryption (GB/T 32918.4). */
#include "schemes/sm2/sm2.h"

enum { C3 = 65, C2 = C3 + 32 };

/*
 * XORs `in` with the mask that the KDF derives from the shared point, and writes the result to out
 * unless that is NULL. Unless check is NULL, it also computes C3 over the plaintext, which is the
 * input if in_is_plain and otherwise the result. Returns false if the mask is all zeros.
 */
static bool apply_mask(uint8_t *out, uint8_t check[32], const uint8_t *in, size_t len,
                       bool in_is_plain, const gezi_sm2_encoding shared)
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
        sm3_feed(&hash, in_is_plain ? in + done : block, check != NULL ? part : 0);
        if (out != NULL) {
            memcpy(out + done, block, part);
        }
    }
    if (check != NULL) {
        sm3_feed(&hash, shared + 33, 32);
        sm3_finish(&hash, check);
    }
    /* Declassifying this is safe: both sides reject a mask of zeros, so it protects nothing. */
    return gezi_declassified(gezi_ct_mask_less(0, bits)) != 0;
}

bool gezi_sm2_encrypt_with(uint8_t *ct, const uint8_t *msg, size_t msg_len, gezi_u256 k,
                           const gezi_sm2_affine *pk, gezi_stack_mark *mark)
{
    gezi_sm2_encoding shared;

    gezi_sm2_products((gezi_sm2_encoding *)ct, &k, NULL, 1, mark);
    gezi_sm2_products(&shared, &k, pk, 1, mark);
    return apply_mask(ct + C2, ct + C3, msg, msg_len, true, shared);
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
    if (!apply_mask(NULL, check, ct + C2, msg_len, false, shared) ||
        gezi_declassified(gezi_ct_mask_differ(check, ct + C3, 32)) != 0) {
        return GEZI_ERR_CIPHERTEXT;
    }
    apply_mask(msg, NULL, ct + C2, msg_len, false, shared);
    return GEZI_OK;
}
