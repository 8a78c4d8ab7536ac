/* The driver's calls for SM2 beyond those of a signature, and for the kernels beneath it. */
#include "driver.h"

#include "schemes/sm2/sm2.h"

/*
 * Request: triples of s, t and P. Reply for each: s G, t P, and s G + t P as verification computes
 * it, with s public.
 */
void sm2_multiples(const field *in, size_t count)
{
    reply_status(GEZI_OK);
    for (size_t left = count / 3, group; left != 0; left -= group) {
        gezi_u256 s[GEZI_CURVE_GROUP], t[GEZI_CURVE_GROUP];
        gezi_sm2_affine points[GEZI_CURVE_GROUP];
        gezi_sm2_point sums[GEZI_CURVE_GROUP], products[GEZI_CURVE_GROUP];
        gezi_sm2_encoding out[3][GEZI_CURVE_GROUP];

        group = left < GEZI_CURVE_GROUP ? left : GEZI_CURVE_GROUP;
        for (size_t i = 0; i < group; i++, in += 3) {
            s[i] = gezi_u256_load_big(in[0].data);
            t[i] = gezi_u256_load_big(in[1].data);
            CHECK(gezi_sm2_load_point(&points[i], in[2].data));
        }
        SM2_CURVE(base)(sums, s, group);
        SM2_CURVE(multiply)(products, t, points, group);
        gezi_sm2_encode(out[0], sums, group);
        SM2_CURVE(base_vartime)(sums, s, group);
        gezi_sm2_encode(out[1], products, group);
        SM2_CURVE(multiply_vartime)(products, t, points, group);
        SM2_CURVE(add)(sums, products, group);
        gezi_sm2_encode(out[2], sums, group);
        for (size_t i = 0; i < 3 * group; i++) {
            reply((field){out[i % 3][i / 3], sizeof out[0][0]});
        }
    }
}

/* Request: sk, pk, e, a message and k. Reply: the signature of e, and the message's ciphertext. */
void sm2_with_nonce(const field *in, size_t count)
{
    const gezi_u256 k = gezi_u256_load_big(in[4].data);
    const gezi_u256 inverse = gezi_sm2_signing_inverse(gezi_u256_load_big(in[0].data));
    const field signature = output_field(64), ct = output_field(GEZI_SM2_CT_BYTES(in[3].len));
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    gezi_sm2_affine pk;

    CHECK(count == 5 && gezi_sm2_load_point(&pk, in[1].data));
    CHECK(gezi_sm2_encrypt_with(ct.data, BUFFER(in[3]), k, &pk, &mark));
    CHECK(gezi_sm2_sign_with(signature.data, in[2].data, k, ct.data + 1, &inverse));
    reply_status(GEZI_OK);
    reply(signature);
    reply(ct);
}

/* Request: sk and the ciphertext. */
void sm2_decrypt(const field *in, size_t count)
{
    const field msg = output_field(in[1].len - GEZI_SM2_CT_BYTES(0));

    CHECK(count == 2);
    reply_status(gezi_sm2_decrypt(BUFFER(msg), BUFFER(in[1]), in[0].data));
    reply(msg);
}

void sm2_ecdh(const field *in, size_t count)
{
    const field shared = output_field(32);

    CHECK(count == 2);
    reply_status(gezi_sm2_ecdh(shared.data, in[0].data, in[1].data));
    reply(shared);
}

/* Request: the shared key's length, the role, and each side's ID and two keys. */
void sm2_exchange(const field *in, size_t count)
{
    const field key = output_field(number_of(in[0]));
    const field to_send = output_field(32), to_expect = output_field(32);
    const gezi_sm2_party own = {BUFFER(in[2]), in[3].data, in[4].data};
    const gezi_sm2_party peer = {BUFFER(in[5]), in[6].data, in[7].data};

    CHECK(count == 8);
    reply_status(gezi_sm2_exchange(BUFFER(key), to_send.data, to_expect.data, &own, &peer,
                                   number_of(in[1]) != 0));
    reply(key);
    reply(to_send);
    reply(to_expect);
}
