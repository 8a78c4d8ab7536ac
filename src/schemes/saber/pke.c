/*
 * The inner encryption of Saber (D'Anvers, Karmakar, Sinha Roy and Vercauteren, third round
 * specification, section 2.4) and of Saber+ (Zhang, Huang, Liu and Sinha Roy, "Time-memory
 * trade-offs for Saber+"). Vectors are computed and written one element at a time.
 */
#include "schemes/saber/product.h"

#define CODING(kernel) GEZI_KERNEL(coding, kernel)

/* The constant in h and h1, which turns dropping the low bits of q into rounding. */
enum { H1 = 1 << (SABER_Q_BITS - SABER_P_BITS - 1) };

/* Appends ((f + h1) mod 2^from_bits) >> (from_bits - to_bits) to an output. */
static GEZI_NOINLINE void put_rounded(gezi_call *call, gezi_output *output, const gezi_poly16 *f,
                                      size_t from_bits, size_t to_bits)
{
    GEZI_ALIGNED gezi_poly16 temporary;
    uint8_t *const packed = gezi_output_place(output, &temporary);

    gezi_stack_note(&call->stack);
    CODING(pack_shifted)(packed, f, to_bits, from_bits - to_bits, H1);
    gezi_output_accept(call, output, packed, GEZI_N / 8 * to_bits);
}

/* Subtracts from f the packed values of that many bits, moved to the top bits of p. */
static GEZI_NOINLINE void subtract_scaled(gezi_call *call, gezi_poly16 *f, const uint8_t *packed,
                                          size_t bits)
{
    GEZI_ALIGNED gezi_poly16 scaled;

    gezi_stack_note(&call->stack);
    CODING(unpack_shifted)(&scaled, packed, bits, SABER_P_BITS - bits);
    GEZI_KERNEL(poly16, sub)(f, f, &scaled);
}

/* ---- KeyGen ---- */

/* rho = SHAKE128(the first 32 coins), and sigma is the next 32 as they are. */
static void start_seeds(gezi_call *call, gezi_task *task, uint8_t *seeds, const uint8_t *coins)
{
    gezi_task_start(call, task,
                    &(gezi_hash_request){GEZI_SHAKE128, .prefix = coins, .prefix_len = GEZI_FO_SEED,
                                         .out = seeds, .out_len = GEZI_FO_SEED});
    memcpy(seeds + GEZI_FO_SEED, coins + GEZI_FO_SEED, GEZI_FO_SEED);
}

static void keygen(gezi_call *call, gezi_output *pk, uint8_t *secret, const gezi_fo_key *key,
                   const uint8_t *sigma)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED uint8_t workspace[gezi_saber_keygen_workspace(params)];

    /* A = GenMatrix(rho), s = GenSecret(sigma), and the inner secret is s */
    saber_product *const a_transposed_s =
        gezi_saber_begin_keygen(call, workspace, pk->next, secret, key, sigma);

    /* b = ((A^T s + h) mod q) >> (eq - ep) */
    for (size_t i = 0; i < params->l; i++) {
        put_rounded(call, pk, gezi_saber_row(call, a_transposed_s, i), SABER_Q_BITS, SABER_P_BITS);
    }
}

/* ---- Enc ---- */

static void encrypt(gezi_call *call, gezi_output *ct, const gezi_fo_key *key, const uint8_t *m,
                    const uint8_t *coins)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED uint8_t workspace[gezi_saber_encrypt_workspace(params)];

    /* A = GenMatrix(rho), s' = GenSecret(coins) */
    saber_product *const product = gezi_saber_begin_encrypt(call, workspace, key, coins);

    /* b' = ((A s' + h) mod q) >> (eq - ep) */
    for (size_t i = 0; i < params->l; i++) {
        put_rounded(call, ct, gezi_saber_row(call, product, i), SABER_Q_BITS, SABER_P_BITS);
    }

    /* v' = b^T s' */
    gezi_poly16 *const v = gezi_saber_row(call, product, params->l);

    /* c_m = ((v' + h1 - 2^(ep - 1) m) mod p) >> (ep - eT) */
    subtract_scaled(call, v, m, 1);
    put_rounded(call, ct, v, SABER_P_BITS, params->t_bits);
}

/* ---- Dec ---- */

static bool decrypt(gezi_call *call, uint8_t *m, const uint8_t *secret, const uint8_t *ct)
{
    const saber_params *const params = call->params;
    const uint8_t *const b_prime = ct, *const c_m = ct + params->l * SABER_P_BYTES;
    const int h2 = (1 << (SABER_P_BITS - 2)) - (1 << (SABER_P_BITS - params->t_bits - 1)) + H1;
    GEZI_ALIGNED gezi_poly16 v;

    /* v = b'^T s */
    const bool is_in_range = gezi_saber_inner_product(call, &v, b_prime, secret);

    /* m' = ((v - 2^(ep - eT) c_m + h2) mod p) >> (ep - 1) */
    subtract_scaled(call, &v, c_m, params->t_bits);
    CODING(pack_shifted)(m, &v, 1, SABER_P_BITS - 1, (int16_t)h2);
    return is_in_range;
}

static bool check_secret(gezi_call *call, const uint8_t *secret)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED gezi_poly16 s;
    bool is_in_range = true;

    gezi_stack_note_below(&call->stack, sizeof s); /* for saber_unpack_secret's own frame too */
    for (size_t j = 0; j < params->l; j++) {
        is_in_range &= saber_unpack_secret(params, &s, secret, j);
    }
    return is_in_range;
}

const gezi_fo_encryption gezi_saber_encryption = {
    .start_seeds = start_seeds,
    .matrix_workspace = gezi_saber_matrix_workspace,
    .start_matrix = gezi_saber_start_matrix,
    .keygen = keygen,
    .encrypt = encrypt,
    .decrypt = decrypt,
    .check_secret = check_secret,
    .prepare = gezi_saber_prepare,
    .has_pre_key = true,
    .matrices_together = 4, /* each is a single stream, so it fills only one lane */
};
