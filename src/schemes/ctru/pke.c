/* Liang, Fang, Zheng and Zhao, "Compact and efficient KEMs over NTRU lattices". */
#include "schemes/ctru/pke.h"

#include "kernels/coding.h"

#define POLY(kernel) GEZI_KERNEL(poly16, kernel)
#define CODING(kernel) GEZI_KERNEL(coding, kernel)
#define RING(kernel)                                                                               \
    (p->parts == 3 ? GEZI_KERNEL(trinomial3457_radix3, kernel) : GEZI_KERNEL(trinomial3457, kernel))
#define LARGE_RING(kernel) GEZI_KERNEL(trinomial7681, kernel)

enum { HALF_Q = 1729 }; /* rounded up */

/* Declares an element, and marks the stack that the kernels will use below it. */
#define ELEMENT(name)                                                                              \
    GEZI_ALIGNED gezi_element16 name[p->parts];                                                    \
    gezi_stack_note_below(&call->stack, GEZI_TRINOMIAL_STACK)

static void sample(const ctru_params *p, gezi_element16 *out, const uint8_t *noise)
{
    for (size_t i = 0; i < p->parts; i++) {
        POLY(binomial)(&out[i].poly, noise + 64 * p->eta * i, p->eta);
    }
}

static gezi_coding secret_coding(const ctru_params *p)
{
    return (gezi_coding){2 * (int32_t)p->eta + 1, (uint8_t)p->secret_bits, 0};
}

/* f = 2 f' + 1 and h = g / f. The public key carries the factor R that the kernels leave in it. */
bool gezi_ctru_keygen(ctru_call *call, uint8_t *pk, uint8_t *secret, const uint8_t *noise)
{
    const ctru_params *const p = call->params;
    ELEMENT(f);
    ELEMENT(g);

    sample(p, f, noise);
    for (size_t i = 0; i < p->parts; i++, secret += gezi_coded_len(secret_coding(p))) {
        POLY(add)(&f[i].poly, &f[i].poly, &f[i].poly);
        f[i].poly.c[0] = (int16_t)(f[i].poly.c[0] + (i == 0));
        POLY(sub)(&g->poly, &f[i].poly, &f[i].poly);
        POLY(sub)(&g->poly, &g->poly, &f[i].poly);
        CODING(pack_shifted)(secret, &g->poly, p->secret_bits, 0, (int16_t)secret_coding(p).offset);
    }
    sample(p, g, noise + ctru_noise_len(p));
    RING(ntt)(f, p->parts);
    RING(ntt)(g, p->parts);
    /* An f that fails is thrown away. */
    if (gezi_declassified(RING(invert)(f, p->parts)) == 0) {
        return false;
    }
    RING(multiply)(g, f, p->parts);
    RING(export)(pk, g, p->parts);
    gezi_declassify(pk, p->parts * CTRU_PART_BYTES);
    return true;
}

bool gezi_ctru_open_public(ctru_call *call, gezi_element16 *h_hat, const uint8_t *pk)
{
    const ctru_params *const p = call->params;
    ELEMENT(discarded);

    return RING(import)(h_hat != NULL ? h_hat : discarded, pk, p->parts);
}

/* Whether f - 1 is twice a binomial sample. */
static bool unpack_secret(const ctru_params *p, gezi_element16 *f, const uint8_t *secret)
{
    uint16_t bad = 0, odd = 0;

    for (size_t i = 0; i < p->parts; i++, secret += gezi_coded_len(secret_coding(p))) {
        int16_t *const c = f[i].poly.c;

        bad |= !CODING(unpack16)(&f[i].poly, secret, secret_coding(p));
        c[0] = (int16_t)(c[0] - (i == 0));
        for (size_t j = 0; j < GEZI_N; j++) {
            odd |= (uint16_t)c[j];
        }
        bad |= (uint16_t)(c[0] + 2 * (int)p->eta) >> 15;
        c[0] = (int16_t)(c[0] + (i == 0));
    }
    /* It is true of every valid key. */
    return gezi_declassified(bad | (odd & 1)) == 0;
}

bool gezi_ctru_open_secret(ctru_call *call, gezi_element16 *f_hats, const uint8_t *secret)
{
    const ctru_params *const p = call->params;
    ELEMENT(f);
    const bool is_valid = unpack_secret(p, f, secret);

    if (f_hats != NULL) {
        RING(ntt)(memcpy(f_hats, f, sizeof f), p->parts);
        LARGE_RING(ntt)(memcpy(f_hats + p->parts, f, sizeof f), p->parts);
    }
    return is_valid;
}

/* Rounds part i into the sink. CTRU adds noise and the code word first, and CNTR the word after. */
static GEZI_APART void emit(const ctru_params *p, gezi_ct_sink *sink, gezi_poly16 *part, size_t i,
                            const uint8_t *m, const uint8_t *noise)
{
    GEZI_ALIGNED gezi_poly16 scratch;
    uint8_t code[GEZI_E8_CODE_BYTES];

    gezi_e8_encode(code, m + i * GEZI_E8_MESSAGE_BYTES);
    if (p->adds_noise) {
        POLY(binomial)(&scratch, noise + ctru_noise_len(p) + 64 * p->eta * i, p->eta);
        POLY(add)(part, part, &scratch);
    }
    RING(encode)(gezi_ct_room(sink, &scratch), part, code, p->q2_bits,
                 p->adds_noise ? (gezi_bit_weights){HALF_Q, 0}
                               : (gezi_bit_weights){0, (int16_t)(1 << (p->q2_bits - 1))});
    gezi_ct_advance(sink, &scratch, p->q2_bits);
}

bool gezi_ctru_encrypt(ctru_call *call, gezi_ct_sink *sink, const ctru_key *key, const uint8_t *m,
                       const uint8_t *noise)
{
    const ctru_params *const p = call->params;
    GEZI_ALIGNED gezi_element16 sigma[p->parts];
    bool is_valid = true;

    /* That is also more than emit uses. */
    gezi_stack_note_below(&call->stack, GEZI_TRINOMIAL_STACK + p->parts * GEZI_PACKED_PART_STACK);
    sample(p, sigma, noise);
    RING(ntt)(sigma, p->parts);
    if (key->pk != NULL) {
        is_valid = RING(multiply_packed)(sigma, key->pk, p->parts);
    } else {
        RING(multiply)(sigma, key->h_hat, p->parts);
    }
    RING(inverse)(sigma, p->parts);
    for (size_t i = 0; i < p->parts; i++) {
        emit(p, sink, &sigma[i].poly, i, m, noise);
    }
    return is_valid;
}

/*
 * c f over the integers, from two moduli (Wei, Zheng and Zhao, on CTRU for the Cortex-M4). With c
 * centred it is at most 2^10 (3 n eta + 1) < 2^23, and the primes hold more than 1.5 times that.
 */
bool gezi_ctru_decrypt(ctru_call *call, uint8_t *m, const ctru_key *key, const uint8_t *ct)
{
    static const gezi_crt16 prime = {3457, -194, -17858, 1170338210};
    const ctru_params *const p = call->params;
    ELEMENT(small);
    ELEMENT(large);
    ELEMENT(f);
    /* The second prime's room holds f until its turn. */
    const bool is_valid = key->secret == NULL || unpack_secret(p, large, key->secret);

    for (size_t k = 0; k < 2; k++) {
        gezi_trinomial_transform *const ntt = k == 0 ? RING(ntt) : LARGE_RING(ntt);
        gezi_element16 *const c = k == 0 ? small : large;

        if (key->secret != NULL) {
            ntt(memcpy(f, large, sizeof f), p->parts);
        }
        for (size_t i = 0; i < p->parts; i++) {
            CODING(unpack_shifted)(&c[i].poly, ct + i * GEZI_N / 8 * p->q2_bits, p->q2_bits, 0);
        }
        ntt(c, p->parts);
        (k == 0 ? RING(multiply) : LARGE_RING(multiply))(
            c, key->secret != NULL ? f : key->f_hats + k * p->parts, p->parts);
        (k == 0 ? RING(inverse) : LARGE_RING(inverse))(c, p->parts);
    }
    for (size_t i = 0; i < p->parts; i++) {
        POLY(crt)(&large[i].poly, &large[i].poly, &small[i].poly, &prime);
        GEZI_KERNEL(e8, decode)(m + i * GEZI_E8_MESSAGE_BYTES, &large[i].poly, p->q2_bits);
    }
    return is_valid;
}
