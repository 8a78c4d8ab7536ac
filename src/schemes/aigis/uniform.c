#include "lattice/bits.h"
#include "schemes/aigis/symmetric.h"

enum { Q = 7681, BITS = 13, GROUP = 8, MOST_BYTES = 504 };

/* Takes `count` candidates, and returns how many values are then missing. */
static size_t examine(gezi_poly16 *values, size_t missing, const uint8_t *bytes, size_t count)
{
    gezi_bit_reader reader = {.next = bytes};

    for (size_t i = 0; i < count && missing != 0; i++) {
        const uint32_t candidate = gezi_read_bits(&reader, BITS);

        values->c[GEZI_N - missing] = (int16_t)candidate;
        missing -= candidate < Q;
    }
    return missing;
}

/*
 * The designers' sampler. It examines whole groups of 13 bytes, and the bytes left over only when
 * fewer than a group's values are missing. A new block then goes before what is left.
 */
static GEZI_NOINLINE void sample_in_full(gezi_fo_call *call, gezi_ntt16 *out,
                                         const aigis_layer *layer, aigis_request request)
{
    uint8_t window[MOST_BYTES], left[BITS];
    size_t missing = GEZI_N, left_len = 0;
    gezi_poly16 values;
    gezi_stream stream;

    gezi_stack_note_below(&call->stack, AIGIS_SM3_STACK);
    for (request.len = layer->first_read; missing != 0;
         request.offset += request.len, request.len = layer->block) {
        const uint8_t *next = window;

        layer->expand(NULL, &stream, window, &request);
        memcpy(window + request.len, left, left_len);
        for (left_len += request.len; left_len >= BITS; left_len -= BITS, next += BITS) {
            missing = examine(&values, missing, next, GROUP);
        }
        if (missing < GROUP) {
            const size_t count = left_len * 158 >> 8,
                         used = (BITS * count + 7) / 8; /* 8 / 13 of them */

            missing = examine(&values, missing, next, count);
            next += used;
            left_len -= used;
        }
        memcpy(left, next, left_len);
    }
    gezi_bit_writer writer = {.next = window};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)values.c[i], BITS);
    }
    GEZI_KERNEL(q7681, import)(out, window);
}

/* Within the first read, that is plain rejection sampling. */
void gezi_aigis_uniform_vartime(gezi_fo_call *call, gezi_ntt16 *out, const uint8_t *start,
                                const aigis_layer *layer, const uint8_t *rho, const uint8_t tag[2])
{
    size_t missing = GEZI_N;

    for (size_t i = 0; i < AIGIS_ENTRY_BYTES / GEZI_UNIFORM_BLOCK(BITS); i++) {
        missing =
            GEZI_KERNEL(q7681, uniform_vartime)(out, missing, start + i * GEZI_UNIFORM_BLOCK(BITS));
    }
    if (missing != 0) {
        sample_in_full(call, out, layer,
                       (aigis_request){.seed = rho, .tags = tag, .tag_len = 2, .count = 1});
    }
}
