#include "driver.h"
#include "hash/sponge.h"

/* Request: a hash's name, an output length and the message. */
void hash_digest(const field *in, size_t count)
{
    const field out = output_field(number_of(in[1]));

    CHECK(count == 3);
    reply_status(gezi_hash_digest(gezi_hash_find(text_of(in[0])), BUFFER(out), BUFFER(in[2])));
    reply(out);
}

/* The same with the message in parts. An XOF's output is drawn in three parts. */
void hash_stream(const field *in, size_t count)
{
    const gezi_hash *const hash = gezi_hash_find(text_of(in[0]));
    const field out = output_field(number_of(in[1]));
    gezi_hash_stream stream;

    MUST(gezi_hash_init(hash, &stream));
    for (size_t i = 2; i < count; i++) {
        MUST(gezi_hash_update(&stream, BUFFER(in[i])));
    }
    const size_t third = hash->digest_len == 0 ? out.len / 3 : 0;

    for (size_t i = 0; hash->digest_len == 0 && i < 2; i++) {
        MUST(gezi_hash_squeeze(out.data + i * third, third, &stream));
    }
    reply_status(gezi_hash_final(out.data + 2 * third, out.len - 2 * third, &stream));
    reply(out);
}

typedef struct {
    field message, output; /* lengths count what has been used */
    size_t rate;
} script_stream;

static size_t keep_block(void *target, size_t missing, const uint8_t *block)
{
    script_stream *const stream = target;

    memcpy(stream->output.data + stream->output.len, block, stream->rate);
    stream->output.len += stream->rate;
    return missing - 1;
}

/*
 * Request: a script, and a message for each stream. Reply: the output of each stream. A step of the
 * script is an action, a stream's number and a 16-bit amount.
 */
void sponge_script(const field *in, size_t count)
{
    enum { OPEN, HURRY, FEED, FEED_COPY, DRAW, DRAIN, AWAIT };
    const gezi_sponge_mode modes[] = {GEZI_SHAKE128, GEZI_SHAKE256, GEZI_SHA3_256, GEZI_SHA3_512};
    gezi_stream *const streams = test_allocate_aligned((count - 1) * sizeof *streams);
    script_stream *const uses = test_allocate_aligned((count - 1) * sizeof *uses);
    gezi_sponge sponge = {0};

    for (uint8_t *step = in[0].data; step < in[0].data + in[0].len; step += 4) {
        const size_t amount = number_of((field){step + 2, 2});
        gezi_stream *const stream = &streams[step[1]];
        script_stream *const use = &uses[step[1]];

        if (step[0] == OPEN) {
            *use = (script_stream){
                {in[1 + step[1]].data, step[3]}, {test_allocate(4096), 0}, modes[step[2]].rate};
            gezi_stream_open(stream, modes[step[2]], BUFFER(use->message));
        } else if (step[0] == HURRY) {
            gezi_stream_hurry(stream);
        } else if (step[0] == FEED || step[0] == FEED_COPY) {
            const uint8_t *const part = use->message.data + use->message.len;

            gezi_stream_feed(&sponge, stream,
                             step[0] == FEED ? part : memcpy(test_allocate(amount), part, amount),
                             amount);
            use->message.len += amount;
        } else if (step[0] == DRAW) {
            gezi_stream_draw(&sponge, stream, use->output.data + use->output.len, amount);
            use->output.len += amount;
        } else if (step[0] == DRAIN) {
            gezi_stream_drain(&sponge, stream, keep_block, use, amount);
        } else {
            gezi_sponge_await(&sponge, stream, amount);
        }
    }
    gezi_sponge_await(&sponge, streams, count - 1);
    reply_status(GEZI_OK);
    for (size_t i = 0; i < count - 1; i++) {
        reply(uses[i].output);
    }
}
