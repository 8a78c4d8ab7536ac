/*
 * Inversion in the blocks of a trinomial ring.
 *
 * a(x) a(-x) is a polynomial in x^2, so multiplying by such conjugates again and again takes a
 * block down to a number, its norm. All the norms are then inverted with one exponentiation, by
 * Montgomery's trick.
 *
 * Parameters:
 *  - trinomial_blocks.tmpl.h, with its parameters
 *  - has_zero(slice), whether any lane of a reduced slice is 0 modulo q
 */
#pragma once

#if !defined(WITH_KNOWN) || !defined(has_zero)
#error "This template lacks a parameter: see the list above"
#endif

/*
 * Returns the block's norm, and replaces the block by the product of its conjugates, which is the
 * norm divided by the block.
 */
GEZI_INLINE slice take_norm(slice *block, size_t degree, slice gamma)
{
    slice tower[2 * MAX_DEGREE]; /* the level of degree d starts at d */
    const size_t levels = (size_t)__builtin_ctzl((unsigned long)degree);

    memcpy(&tower[degree], block, degree * sizeof *block);
    EACH_OF (level, levels) {
        const size_t d = degree >> level;
        slice conjugate[MAX_DEGREE];

        EACH_OF (i, d) {
            conjugate[i] = (slice)(i % 2 == 0 ? tower[d + i] : minus(uniform(0), tower[d + i]));
        }
        EACH_OF (i, d / 2) {
            tower[d / 2 + i] = product_at(2 * i, conjugate, 1, &tower[d], d, gamma);
        }
        memcpy(&tower[d], conjugate, d * sizeof *block);
    }
    EACH_OF (level, levels - 1) {
        const size_t d = (size_t)4 << level;

        EACH_OF (i, d) {
            block[i] = product_at(i / 2, &tower[d + i % 2], 2, &tower[d / 2], d / 2, gamma);
        }
        memcpy(&tower[d], block, d * sizeof *block);
    }
    memcpy(block, &tower[degree], degree * sizeof *block);
    return tower[1];
}

GEZI_INLINE bool invert_blocks(gezi_element16 *a, size_t parts)
{
    slice norms[SLICES][FACTORS], all = uniform(RING_ONE), block[MAX_DEGREE];

    /*
     * Montgomery's trick: this loop multiplies each block by the norms before it. The last loop
     * multiplies it by the inverse of those norms and its own.
     */
    for (size_t s = 0; s < SLICES; s++) {
        EACH_OF (k, FACTORS) {
            get_block(block, a, parts, s, k);
            norms[s][k] = take_norm(block, degree_of(parts), gamma_of(s, k));
            EACH_OF (i, degree_of(parts)) {
                block[i] = times(block[i], all);
            }
            put_block(a, parts, s, k, block);
            all = times(all, norms[s][k]);
        }
    }
    slice inverse = all;

    EACH_OF (step, GEZI_TRINOMIAL_BITS - 1) {
        inverse = times(inverse, inverse);
        if (((RING_Q - 2) >> (GEZI_TRINOMIAL_BITS - 2 - step) & 1) != 0) {
            inverse = times(inverse, all);
        }
    }
    for (size_t s = SLICES; s-- > 0;) {
        EACH_OF (back, FACTORS) {
            get_block(block, a, parts, s, FACTORS - 1 - back);
            EACH_OF (i, degree_of(parts)) {
                block[i] = times(block[i], inverse);
            }
            put_block(a, parts, s, FACTORS - 1 - back, block);
            inverse = times(inverse, norms[s][FACTORS - 1 - back]);
        }
    }
    return !has_zero(all);
}

bool KERNEL(invert)(gezi_element16 *a, size_t parts)
{
    bool has_inverse = false;

    WITH_KNOWN(parts, has_inverse = invert_blocks(a, known))
    return has_inverse;
}
