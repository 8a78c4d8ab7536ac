/* ChaCha20-Poly1305 (RFC 8439, section 2.8). */
#include "base/bytes.h"
#include "cipher/tag.h"
#include "kernels/chacha20.h"
#include "kernels/poly1305.h"

#define MAX_LEN ((1ULL << 38) - 64)

enum { BLOCK_BYTES = 64 };

/*
 * Block 0 of the key stream keys Poly1305. Vectors compute more blocks in about the same time, so
 * the stream for a short message is made along with it.
 */
GEZI_INLINE bool is_short(size_t len)
{
    return len <= (size_t)(GEZI_CHACHA20_CHEAP_BLOCKS - 1) * BLOCK_BYTES;
}

GEZI_INLINE size_t stream_len(size_t len)
{
    return BLOCK_BYTES * (is_short(len) ? 1 + (len + BLOCK_BYTES - 1) / BLOCK_BYTES : 1);
}

typedef struct {
    const uint8_t *key, *nonce;
    size_t len, bulk; /* the first `bulk` bytes go through xor_and_absorb */
    uint8_t *stream;  /* of just stream_len(len) bytes, since all stack has to be wiped */
    gezi_poly1305 mac;
} message;

static void absorb_padded(gezi_poly1305 *mac, const uint8_t *bytes, size_t start, size_t end)
{
    uint8_t last[16];

    if (end - start >= 16) {
        GEZI_KERNEL(poly1305, absorb)(mac, bytes + start, (end - start) / 16);
    }
    if (gezi_pad_last_block(last, bytes, end)) {
        GEZI_KERNEL(poly1305, absorb)(mac, last, 1);
    }
}

static GEZI_NOINLINE void begin(message *m, const uint8_t *aad, size_t aad_len,
                                gezi_stack_mark *mark)
{
    static const uint8_t zeros[GEZI_CHACHA20_MAX_CHEAP_BLOCKS * BLOCK_BYTES];
    const size_t len = m->len;

    gezi_stack_note_below(mark, GEZI_POLY1305_STACK_BYTES(aad_len | len));
    m->bulk = is_short(len) ? 0 : len - len % GEZI_CHACHA20_STRIDE;
    GEZI_KERNEL(chacha20, xor_stream)(m->stream, zeros, stream_len(len), m->key, m->nonce, 0);
    GEZI_KERNEL(poly1305, begin)(&m->mac, m->stream);
    absorb_padded(&m->mac, aad, 0, aad_len);
}

static void xor_bulk(message *m, uint8_t *out, const uint8_t *in, bool decrypts)
{
    if (m->bulk != 0) {
        GEZI_KERNEL(chacha20, xor_and_absorb)(out, in, m->bulk, m->key, m->nonce, &m->mac,
                                              decrypts);
    }
}

static void xor_rest(const message *m, uint8_t *out, const uint8_t *in)
{
    if (is_short(m->len)) {
        gezi_xor_bytes(out, in, m->stream + BLOCK_BYTES, m->len);
    } else {
        GEZI_KERNEL(chacha20, xor_stream)(out + m->bulk, in + m->bulk, m->len - m->bulk, m->key,
                                          m->nonce, (uint32_t)(1 + m->bulk / BLOCK_BYTES));
    }
}

static void finish(uint8_t tag[16], message *m, const uint8_t *ct, size_t aad_len)
{
    uint8_t lengths[16];

    absorb_padded(&m->mac, ct, m->bulk, m->len);
    gezi_store64(lengths, aad_len);
    gezi_store64(lengths + 8, m->len);
    GEZI_KERNEL(poly1305, absorb)(&m->mac, lengths, 1);
    GEZI_KERNEL(poly1305, finish)(tag, &m->mac, m->stream + 16);
}

GEZI_INLINE gezi_timing_mode enter_mode(size_t aad_len, size_t len)
{
    return gezi_tag_timing_enter(GEZI_POLY1305_HAS_PRODUCTS(aad_len > len ? aad_len : len));
}

static void seal_message(uint8_t *out, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                         size_t aad_len, const uint8_t *in, size_t len, gezi_stack_mark *mark)
{
    const gezi_timing_mode mode = enter_mode(aad_len, len);
    GEZI_ALIGNED uint8_t stream[stream_len(len)];
    message m = {.key = key, .nonce = nonce, .len = len, .stream = stream};

    begin(&m, aad, aad_len, mark);
    xor_bulk(&m, out, in, false);
    xor_rest(&m, out, in);
    finish(out + len, &m, out, aad_len);
    gezi_timing_leave(mode);
}

static bool open_message(uint8_t *out, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                         size_t aad_len, const uint8_t *in, size_t in_len, gezi_stack_mark *mark)
{
    uint8_t tag[GEZI_AEAD_TAG_BYTES];

    if (!gezi_is_sealed_length(in_len, MAX_LEN)) {
        return false;
    }
    const size_t len = in_len - sizeof tag;
    const gezi_timing_mode mode = enter_mode(aad_len, len);
    GEZI_ALIGNED uint8_t stream[stream_len(len)];
    message m = {.key = key, .nonce = nonce, .len = len, .stream = stream};

    begin(&m, aad, aad_len, mark);
    xor_bulk(&m, out, in, true);
    finish(tag, &m, in, aad_len);
    gezi_timing_leave(mode);
    if (gezi_tags_match(tag, in + len)) {
        xor_rest(&m, out, in);
        return true;
    }
    /* Encrypting the bulk again leaves no forged plaintext, and restores `in` if it is `out`. */
    GEZI_KERNEL(chacha20, xor_stream)(out, out, m.bulk, key, nonce, 1);
    return false;
}

const gezi_aead gezi_chacha20_poly1305 = {32, MAX_LEN, seal_message, open_message};
