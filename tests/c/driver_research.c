/* The insides of Aigis-enc, CTRU and Saber, for cases that no key or ciphertext shows. */
#include "driver.h"

#include "schemes/aigis/uniform.h"
#include "schemes/ctru/pke.h"
#include "schemes/kem.h"
#include "schemes/saber/arithmetic.h"

static field stream;
static size_t block_len, furthest;

static void read_block(gezi_stream *unused, uint8_t *out, const uint8_t *rho, const uint8_t tag[2],
                       size_t offset)
{
    (void)unused, (void)rho, (void)tag;
    furthest = offset + block_len;
    CHECK(furthest <= stream.len);
    memcpy(out, stream.data + offset, block_len);
}

/*
 * Request: the length of the first read, the length of a block, and a stream of bytes. Reply: the
 * matrix entry, and how many bytes were read.
 */
void aigis_uniform(const field *in, size_t count)
{
    const aigis_layer layer = {
        .xof_block = read_block, .first_read = number_of(in[0]), .block_len = number_of(in[1])};
    const field out = output_field(GEZI_Q7681_BYTES);
    aigis_sampler_memory memory;
    gezi_ntt16 entry;

    stream = in[count - 1];
    block_len = layer.block_len;
    furthest = 0;
    gezi_aigis_uniform_vartime(&entry, stream.data, &memory, &layer, NULL, NULL);
    GEZI_KERNEL(q7681_8layer, export)(out.data, &entry);
    reply_status(GEZI_OK);
    reply(out);
    reply(turned((field){(uint8_t *)&(uint32_t){(uint32_t)furthest}, 4}, 4));
}

/* Request: a hash layer's name, a seed, a tag and an offset. Reply: the XOF's block there. */
void aigis_xof_block(const field *in, size_t count)
{
    const aigis_layer *const layer = text_of(in[0])[1] == 'M' ? &gezi_aigis_sm3 : &gezi_aigis_shake;
    const field out = output_field(layer->block_len);
    gezi_stream temporary;

    layer->xof_block(&temporary, out.data, in[1].data, in[2].data, number_of(in[count - 1]));
    reply_status(GEZI_OK);
    reply(out);
}

/* Request: pairs of polynomials. Reply: the sum of their products. */
void saber_dot(const field *in, size_t count)
{
    saber_element element, sum;
    saber_factor factor;

    for (size_t i = 0; i < count; i += 2) {
        memcpy(&element, turned(in[i + 1], 2).data, in[i + 1].len);
        saber_to_factor(&factor, &element);
        memcpy(&element, turned(in[i], 2).data, in[i].len);
        saber_transform(&element);
        saber_multiply(&sum, i != 0, &element, &factor);
    }
    saber_inverse(&sum.poly, &sum);
    reply_status(GEZI_OK);
    reply(turned((field){(uint8_t *)&sum.poly, sizeof(gezi_poly16)}, 2));
}

/* Request: a parameter set's name, the packed f and a ciphertext. Reply: the message. */
void ctru_decrypt(const field *in, size_t count)
{
    gezi_call call = {.params = gezi_kem_find(text_of(in[0]))->scheme->params};
    const field m = output_field(ctru_message_len(call.params));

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
