#include "hash/sponge.h"

#include "base/ct.h"

/* ---- One stream: the sponge construction of FIPS 202, Algorithm 8, between permutations ---- */

GEZI_INLINE size_t left_in_block(const gezi_stream *stream, size_t wanted)
{
    const size_t left = (size_t)stream->mode.rate - stream->position;

    return wanted < left ? wanted : left;
}

GEZI_INLINE bool absorb(gezi_stream *stream)
{
    if (stream->input_len != 0) {
        const size_t len = left_in_block(stream, stream->input_len);

        GEZI_KERNEL(keccak, absorb)(stream->state.bytes + stream->position, stream->input, len);
        stream->input += len;
        stream->input_len -= len;
        stream->position += (uint8_t)len;
        if (stream->position == stream->mode.rate) {
            return true;
        }
    }
    if (stream->phase == GEZI_ABSORBING) {
        return false;
    }
    gezi_stream_pad(stream);
    return true;
}

GEZI_INLINE bool squeeze(gezi_stream *stream)
{
    if (stream->sink != NULL) {
        stream->missing = stream->sink(stream->target, stream->missing, stream->state.bytes);
    } else if (stream->missing != 0) {
        const size_t len = left_in_block(stream, stream->missing);

        /* The barrier keeps this a call: gcc would inline a bounded copy as a slow rep movs. */
        memcpy(stream->target, stream->state.bytes + stream->position,
               gezi_ct_barrier((uint32_t)len));
        stream->target = (uint8_t *)stream->target + len;
        stream->missing -= len;
        stream->position += (uint8_t)len;
    }
    return stream->missing != 0;
}

/* Does all that needs no permutation, and says whether the stream needs one. */
GEZI_INLINE bool advance(gezi_stream *stream)
{
    return stream->phase == GEZI_SQUEEZING ? squeeze(stream) : absorb(stream);
}

GEZI_INLINE bool advance_after_permutation(gezi_stream *stream)
{
    gezi_spread_taint(&stream->state, sizeof stream->state);
    stream->position = 0;
    return advance(stream);
}

/* ---- Many streams ---- */

GEZI_NOINLINE void gezi_stream_run_alone(gezi_stream *stream)
{
    gezi_keccak_state *const state = &stream->state;

    do {
        GEZI_KERNEL(keccak, permute)(&state, 1);
    } while (advance_after_permutation(stream));
}

/* Takes up a new request to an idle stream. */
static void start(gezi_sponge *sponge, gezi_stream *stream)
{
    if (advance(stream)) {
        gezi_stream_submit(sponge, stream);
    }
}

/* Runs one permutation on as many queued streams as there are lanes. At least one is queued. */
static void step(gezi_sponge *sponge)
{
    const size_t lanes = gezi_keccak_lanes();
    gezi_keccak_state *states[GEZI_KECCAK_MAX_LANES] = {0};
    size_t count = 0;

    GEZI_UNROLL
    for (int priority = GEZI_URGENT; priority >= GEZI_SPARE; priority--) {
        gezi_stream *stream = sponge->queues[priority].first;

        for (; stream != NULL && count < lanes; stream = stream->next) {
            states[count++] = &stream->state;
        }
        sponge->queues[priority].first = stream;
    }
    for (size_t lane = count; lane < lanes; lane++) {
        states[lane] = states[0];
    }
    GEZI_KERNEL(keccak, permute)(states, count);
    for (size_t lane = 0; lane < count; lane++) {
        gezi_stream *const stream = (gezi_stream *)states[lane]; /* its first member */

        stream->queued = advance_after_permutation(stream);
        if (stream->queued) {
            gezi_sponge_enqueue(sponge, stream);
        } else if (stream->priority == GEZI_AWAITED) {
            stream->priority = GEZI_SPARE;
        }
    }
}

void gezi_sponge_await(gezi_sponge *sponge, gezi_stream *streams, size_t count)
{
    bool promoted = false;

    if (GEZI_SMALL) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (streams[i].queued && streams[i].priority == GEZI_SPARE) {
            streams[i].priority = GEZI_AWAITED;
            promoted = true;
        }
    }
    if (promoted) {
        gezi_stream *next = sponge->queues[GEZI_SPARE].first;

        sponge->queues[GEZI_SPARE].first = NULL;
        while (next != NULL) {
            gezi_stream *const stream = next;

            next = stream->next;
            gezi_sponge_enqueue(sponge, stream);
        }
    }
    for (size_t i = 0; i < count; i++) {
        while (streams[i].queued) {
            step(sponge);
        }
    }
}

void gezi_stream_feed(gezi_sponge *sponge, gezi_stream *stream, const uint8_t *input, size_t len)
{
    if (stream->input_len != 0 && input != stream->input + stream->input_len) {
        gezi_sponge_await(sponge, stream, 1);
    }
    if (stream->input_len == 0) {
        stream->input = input;
    }
    stream->input_len += len;
    if (!stream->queued) {
        start(sponge, stream);
    }
}

void gezi_stream_drain(gezi_sponge *sponge, gezi_stream *stream, gezi_sink *sink, void *target,
                       size_t missing)
{
    stream->sink = sink;
    stream->target = target;
    stream->missing = missing;
    if (stream->phase == GEZI_ABSORBING) {
        stream->phase = GEZI_INPUT_ENDED;
    }
    if (!stream->queued) {
        start(sponge, stream);
    }
}

void gezi_stream_draw(gezi_sponge *sponge, gezi_stream *stream, uint8_t *out, size_t len)
{
    gezi_stream_drain(sponge, stream, NULL, out, len);
}
