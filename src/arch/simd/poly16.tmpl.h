/*
 * The kernels of kernels/poly16.h in vectors.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's vector.h
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add)
#error "This template lacks a parameter: see the list above"
#endif

void KERNEL(add)(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        vec_store(out, i, vec_add(vec_load(a, i), vec_load(b, i)));
    }
}

void KERNEL(sub)(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        vec_store(out, i, vec_sub(vec_load(a, i), vec_load(b, i)));
    }
}

/* The lookups here are shuffles within a register, so secret indices leave no trace. */
void KERNEL(binomial)(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    if (eta == 2) {
        /* The sample for each nibble, plus 2. A lane's high byte looks up entry 0. */
        const vec samples = vec_repeat(0x0302020104030302, 0x0201010003020201);

        GEZI_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            const vec nibbles = vec_load_nibbles(bytes + i * LANES / 2);

            vec_store(out, i, vec_sub(vec_shuffle_bytes(samples, nibbles), vec_splat(0x0202)));
        }
        return;
    }
    const vec weights = vec_repeat(0x0302020102010100, 0x0403030203020201);
    const vec low_bits = vec_splat((int16_t)((1 << eta) - 1)), nibbles = vec_splat(0x0F0F);

    if (eta <= 4) {
        GEZI_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            const vec fields = vec_unpack(bytes, 2 * eta, i);
            const vec high = vec_shift_right(fields, (uint8_t)eta);

            vec_store(out, i,
                      vec_sub(vec_shuffle_bytes(weights, fields & low_bits),
                              vec_shuffle_bytes(weights, high)));
        }
        return;
    }
    /* With the high bits flipped, the ones are eta more than the sample. */
    for (size_t i = 0; i < VECTORS; i++) {
        const vec fields = (eta == 8 ? vec_load(bytes, i) : vec_unpack(bytes, 2 * eta, i)) ^
                           vec_shift_left(low_bits, (uint8_t)eta);
        const vec ones = vec_add(vec_shuffle_bytes(weights, fields & nibbles),
                                 vec_shuffle_bytes(weights, vec_shift_right(fields, 4) & nibbles));

        vec_store(out, i,
                  vec_sub(vec_add(ones & vec_splat(0xFF), vec_shift_right(ones, 8)),
                          vec_splat((int16_t)eta)));
    }
}

void KERNEL(crt)(gezi_poly16 *out, const gezi_poly16 *large, const gezi_poly16 *small,
                 const gezi_crt16 *prime)
{
    const vec q = vec_splat(prime->q), half = vec_shift_right(q, 1),
              factor = vec_splat(prime->factor);
    const vec factor_over_q = vec_splat(prime->factor_over_q),
              large_q = vec_opaque(vec_splat(7681));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec difference = vec_sub(vec_load(small, i), vec_load(large, i));
        const vec t = vec_sub(vec_mul_high(difference, factor),
                              vec_mul_high(vec_mul_low(difference, factor_over_q), q));
        /* Read as unsigned, the candidate in [0, q) is the smallest of the three. */
        const vec raised = vec_add(t, half);
        const vec least =
            vec_min_unsigned(vec_min_unsigned(raised, vec_add(raised, q)), vec_sub(raised, q));

        vec_store(out, i, vec_add(vec_load(large, i), vec_mul_low(vec_sub(least, half), large_q)));
    }
}
