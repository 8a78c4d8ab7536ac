#include "schemes/ml_dsa/sampling.h"

#include "base/bytes.h"
#include "schemes/lattice/task.h"
#include "schemes/ml_dsa/hashes.h"

/* A challenge while it is being sampled. */
typedef struct {
    gezi_poly16 fields; /* 1 - c */
    uint64_t signs;     /* the first eight bytes of the stream, less the bits that are used up */
    bool has_signs;
} ball;

/* Lines 6 to 13 of SampleInBall, for one block of its stream. `missing` is 256 - i. */
static size_t fill_ball_vartime(void *target, size_t missing, const uint8_t *block)
{
    ball *const self = target;
    int16_t *const fields = self->fields.c;
    uint64_t signs = self->has_signs ? self->signs : gezi_load64(block);

    for (size_t n = self->has_signs ? 0 : 8; n < GEZI_SHAKE256_RATE && missing != 0; n++) {
        const size_t i = GEZI_N - missing;
        const bool accepted = block[n] <= i;
        /* A rejected byte writes only to place i, which the next accepted one overwrites. */
        const size_t j = accepted ? block[n] : i;

        fields[i] = fields[j];
        fields[j] = (int16_t)(2 * (signs & 1));
        signs >>= accepted;
        missing -= accepted;
    }
    self->signs = signs;
    self->has_signs = true;
    return missing;
}

void gezi_ml_dsa_sample_in_ball_vartime(gezi_call *call, ml_dsa_challenge *challenges, size_t count)
{
    const ml_dsa_params *const params = call->params;
    GEZI_ALIGNED gezi_stream streams[count];
    GEZI_ALIGNED ball balls[count];

    gezi_stack_note(&call->stack);
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < GEZI_N; i++) {
            balls[n].fields.c[i] = 1;
        }
        balls[n].has_signs = false;
        ml_dsa_open_h(&streams[n], challenges[n].c_tilde, params->c_tilde_len);
        gezi_stream_drain_fresh(&call->sponge, &streams[n], fill_ball_vartime, &balls[n],
                                params->tau);
    }
    gezi_sponge_await(&call->sponge, streams, count);
    for (size_t n = 0; n < count; n++) {
        CODING(pack_fields)(challenges[n].c, &balls[n].fields, ML_DSA_C.bits);
    }
}

void gezi_ml_dsa_expand_s(gezi_call *call, uint8_t *s, const uint8_t *rho_prime)
{
    const ml_dsa_params *const params = call->params;
    const size_t count = params->l + params->k, together = gezi_task_group(count);
    GEZI_ALIGNED gezi_stream streams[together];
    GEZI_ALIGNED gezi_bounded samples[together];

    gezi_stack_note(&call->stack);
    for (size_t first = 0; first < count; first += together) {
        /* s[r] = RejBoundedPoly(rho' || r in two bytes) */
        for (size_t i = 0; i < together; i++) {
            samples[i].eta = (int16_t)params->eta;
            gezi_stream_open(&streams[i], GEZI_SHAKE256, rho_prime, ML_DSA_HASH);
            gezi_stream_append(&streams[i], first + i);
            gezi_stream_append(&streams[i], 0);
            gezi_stream_drain_fresh(&call->sponge, &streams[i], ROUNDING(bounded), &samples[i],
                                    GEZI_N);
        }
        gezi_sponge_await(&call->sponge, streams, together);
        for (size_t i = 0; i < together; i++, s += gezi_coded_len(params->s_coding)) {
            CODING(pack_fields)(s, &samples[i].fields, params->s_coding.bits);
        }
    }
}
