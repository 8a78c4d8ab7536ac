/* The kernels of lattice/poly16.h at either width. */
#pragma once

void KERNEL(poly16, add)(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        vec_store(out, i, vec_add(vec_load(a, i), vec_load(b, i)));
    }
}

void KERNEL(poly16, sub)(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b)
{
    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        vec_store(out, i, vec_sub(vec_load(a, i), vec_load(b, i)));
    }
}

/* The lookups here are shuffles within a register, so secret indices leave no trace. */
void KERNEL(poly16, binomial)(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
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
    const vec weights = vec_repeat(0x0302020102010100, 0);
    const vec low_bits = vec_splat((int16_t)((1 << eta) - 1));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec fields = vec_unpack(bytes, 2 * eta, i);
        const vec high = VEC(srli_epi16)(fields, (uint8_t)eta);

        vec_store(out, i,
                  vec_sub(vec_shuffle_bytes(weights, fields & low_bits),
                          vec_shuffle_bytes(weights, high)));
    }
}
