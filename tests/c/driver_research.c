/* The insides of Aigis-enc, CTRU and Saber, for cases that no key or ciphertext shows. */
#include "driver.h"

#include "schemes/aigis/symmetric.h"
#include "schemes/ctru/pke.h"
#include "schemes/saber/product.h"

static field stream;
static size_t furthest;

static void read_stream(gezi_sponge *sponge, gezi_stream *streams, uint8_t *out,
                        const aigis_request *request)
{
    CHECK(sponge == NULL && streams != NULL && request->offset + request->len <= stream.len);
    memcpy(out, stream.data + request->offset, request->len);
    furthest = request->offset + request->len;
}

/*
 * Request: the length of the first read, the length of a block, and a stream of bytes. Reply: the
 * matrix entry, and how many bytes were read.
 */
void aigis_uniform(const field *in, size_t count)
{
    const aigis_layer layer = {read_stream, number_of(in[0]), number_of(in[1])};
    const field out = output_field(GEZI_Q7681_BYTES);
    aigis_room spare;
    gezi_ntt16 entry;

    stream = in[count - 1];
    furthest = 0;
    gezi_aigis_uniform_vartime(&entry, stream.data, &spare, &layer, &(aigis_request){0});
    GEZI_KERNEL(q7681_8layer, export)(out.data, &entry);
    reply_status(GEZI_OK);
    reply(out);
    reply(turned((field){(uint8_t *)&(uint32_t){(uint32_t)furthest}, 4}, 4));
}

/* Request: a hash layer's name, a seed, a tag, an offset and a length. Reply: those bytes. */
void aigis_stretch(const field *in, size_t count)
{
    const field out = output_field(number_of(in[count - 1]));
    gezi_stream room;

    (text_of(in[0])[1] == 'M' ? &gezi_aigis_sm3 : &gezi_aigis_shake)
        ->expand(NULL, &room, out.data,
                 &(aigis_request){in[1].data, BUFFER(in[2]), 1, number_of(in[3]), out.len});
    reply_status(GEZI_OK);
    reply(out);
}

/* Request: pairs of polynomials. Reply: the sum of their products. */
void saber_dot(const field *in, size_t count)
{
    saber_image image;
    saber_factor factor;
    saber_sum sum;

    for (size_t i = 0; i < count; i += 2) {
        memcpy(&image, turned(in[i + 1], 2).data, in[i + 1].len);
        saber_to_factor(&factor, &image);
        memcpy(&image, turned(in[i], 2).data, in[i].len);
        saber_transform(&image);
        saber_accumulate(&sum, i == 0, &image, &factor, &image);
    }
    reply_status(GEZI_OK);
    reply(turned((field){(uint8_t *)saber_total(&sum), sizeof(gezi_poly16)}, 2));
}

/* Request: a parameter set's name, the packed f and a ciphertext. Reply: the message. */
void ctru_decrypt(const field *in, size_t count)
{
    ctru_call call = {.params = gezi_kem_find(text_of(in[0]))->scheme->params};
    const field m = output_field(call.params->parts * GEZI_E8_MESSAGE_BYTES);

    CHECK(gezi_ctru_decrypt(&call, m.data, &(ctru_key){.secret = in[1].data}, in[count - 1].data));
    reply_status(GEZI_OK);
    reply(m);
}

/* Request: packed blocks a. Reply: R^3 / a, or a failure if a has no inverse. */
void ctru_invert(const field *in, size_t count)
{
    const size_t parts = in[count - 1].len / CTRU_PART_BYTES;
    const field out = output_field(in->len);
    gezi_element16 a[GEZI_MAX_PARTS];

#define RING(kernel)                                                                               \
    (parts == 3 ? GEZI_KERNEL(trinomial3457_radix3, kernel) : GEZI_KERNEL(trinomial3457, kernel))
    CHECK(RING(import)(a, in->data, parts));
    const bool has_inverse = RING(invert)(a, parts);

    RING(export)(out.data, a, parts);
    reply_status(has_inverse ? GEZI_OK : GEZI_ERR_NOT_INVERTIBLE);
    reply((field){out.data, has_inverse ? out.len : 0});
}
