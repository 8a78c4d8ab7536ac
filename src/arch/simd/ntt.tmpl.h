/*
 * The NTT in vectors. It moves 32-bit units: one 32-bit coefficient, or two 16-bit ones that stay
 * together. Both domains keep the standard's order, so samplers and wire formats need no
 * reordering.
 *
 * A block of vectors stays in registers for all its layers. The first of those pair whole vectors.
 * Before each later ("inner") one, vec_split moves the two inputs of each butterfly into matching
 * lanes. The top layers, which pair different blocks, take a pass of their own.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - the type ntt_element
 *  - NTT_LAYERS, and BLOCK_LAYERS, the number of layers between the vectors of one block
 *  - butterfly(x, y, row, layer) and inverse_butterfly. A row below NTT_VECTORS is the index of one
 *    twiddle factor; the rows from there on number the pairs of vectors in the inner layers
 *  - transformed(v, i), which is applied to each vector of a forward transform before it is stored
 */
#pragma once

#if !defined(vec_add) || !defined(NTT_LAYERS) || !defined(BLOCK_LAYERS)
#error "This template lacks a parameter: see the list above"
#endif

enum {
    INNER_LAYERS = LANES32 == 16  ? 4
                   : LANES32 == 8 ? 3
                                  : 2,
    TOP_LAYERS = NTT_LAYERS - BLOCK_LAYERS - INNER_LAYERS,
    BLOCK = 1 << BLOCK_LAYERS,
    BLOCKS = 1 << TOP_LAYERS,
    NTT_VECTORS = BLOCK * BLOCKS,
};

/* The vectors first, first + stride and so on, which a pass holds in registers. */
typedef struct {
    size_t first, stride, layers;
} ntt_group;

#define EACH_VECTOR(i, group)                                                                      \
    GEZI_UNROLL                                                                                    \
    for (size_t i = 0; (i) < (size_t)1 << (group).layers; (i)++)

GEZI_INLINE size_t place(ntt_group group, size_t i)
{
    return group.first + i * group.stride;
}

GEZI_INLINE size_t outer_row(ntt_group group, size_t i, size_t span)
{
    return (NTT_VECTORS + place(group, i)) / (2 * span * group.stride);
}

GEZI_INLINE size_t inner_row(ntt_group group, size_t i, size_t layer)
{
    return NTT_VECTORS + (layer * NTT_VECTORS + place(group, i)) / 2;
}

GEZI_INLINE void forward_pass(ntt_element *element, ntt_group group)
{
    const size_t done = group.stride == 1 ? TOP_LAYERS : 0;
    vec v[BLOCK];

    EACH_VECTOR (i, group) {
        v[i] = vec_load(element, place(group, i));
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer < group.layers; layer++) {
        const size_t span = (size_t)1 << (group.layers - 1 - layer);

        EACH_VECTOR (i, group) {
            if ((i & span) == 0) {
                butterfly(&v[i], &v[i + span], outer_row(group, i, span), done + layer);
            }
        }
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer <= INNER_LAYERS; layer++) {
        EACH_VECTOR (i, group) {
            if (group.stride == 1 && i % 2 == 0) {
                vec_split(&v[i], &v[i + 1], layer);
                if (layer < INNER_LAYERS) {
                    butterfly(&v[i], &v[i + 1], inner_row(group, i, layer),
                              done + group.layers + layer);
                }
            }
        }
    }
    EACH_VECTOR (i, group) {
        vec_store(element, place(group, i),
                  group.stride == 1 ? transformed(v[i], place(group, i)) : v[i]);
    }
}

GEZI_INLINE void inverse_pass(ntt_element *element, ntt_group group)
{
    const size_t done = INNER_LAYERS + (group.stride == 1 ? 0 : BLOCK_LAYERS);
    vec v[BLOCK];

    EACH_VECTOR (i, group) {
        v[i] = vec_load(element, place(group, i));
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer <= INNER_LAYERS; layer++) {
        EACH_VECTOR (i, group) {
            if (group.stride == 1 && i % 2 == 0) {
                vec_join(&v[i], &v[i + 1], INNER_LAYERS - layer);
                if (layer < INNER_LAYERS) {
                    inverse_butterfly(&v[i], &v[i + 1],
                                      inner_row(group, i, INNER_LAYERS - 1 - layer), layer);
                }
            }
        }
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer < group.layers; layer++) {
        const size_t span = (size_t)1 << layer;

        EACH_VECTOR (i, group) {
            if ((i & span) == 0) {
                inverse_butterfly(&v[i], &v[i + span], outer_row(group, i, span), done + layer);
            }
        }
    }
    EACH_VECTOR (i, group) {
        vec_store(element, place(group, i), v[i]);
    }
}

GEZI_INLINE void forward_layers(ntt_element *element)
{
    GEZI_UNROLL
    for (size_t i = 0; i != (BLOCKS > 1 ? BLOCK : 0); i++) {
        forward_pass(element, (ntt_group){i, BLOCK, TOP_LAYERS});
    }
    GEZI_UNROLL
    for (size_t block = 0; block < BLOCKS; block++) {
        forward_pass(element, (ntt_group){block * BLOCK, 1, BLOCK_LAYERS});
    }
}

GEZI_INLINE void inverse_layers(ntt_element *element)
{
    GEZI_UNROLL
    for (size_t block = 0; block < BLOCKS; block++) {
        inverse_pass(element, (ntt_group){block * BLOCK, 1, BLOCK_LAYERS});
    }
    GEZI_UNROLL
    for (size_t i = 0; i != (BLOCKS > 1 ? BLOCK : 0); i++) {
        inverse_pass(element, (ntt_group){i, BLOCK, TOP_LAYERS});
    }
}
