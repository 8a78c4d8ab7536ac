#include "formats/der.h"

#include "base/ct.h"

/* How many bytes the shortest encoding of a length has after its first. */
static size_t extra_length_bytes(size_t len)
{
    size_t count = 0;

    for (size_t rest = len < 0x80 ? 0 : len; rest != 0; rest >>= 8) {
        count++;
    }
    return count;
}

bool gezi_der_take_header(gezi_span *in, uint8_t tag, size_t *len)
{
    /* The structure of a key file follows from its algorithm and form, which are public. */
    if (in->len < 2 || gezi_declassified(in->bytes[0]) != tag) {
        return false;
    }
    const size_t first = gezi_declassified(in->bytes[1]);
    const size_t extra = first < 0x80 ? 0 : first - 0x80;

    if (first == 0x80 || extra > 4 || in->len < 2 + extra) {
        return false;
    }
    *len = extra == 0 ? first : 0;
    for (size_t i = 0; i < extra; i++) {
        *len = *len << 8 | gezi_declassified(in->bytes[2 + i]);
    }
    if (extra != extra_length_bytes(*len)) {
        return false;
    }
    *in = (gezi_span){in->bytes + 2 + extra, in->len - 2 - extra};
    return true;
}

bool gezi_der_take(gezi_span *in, uint8_t tag, gezi_span *contents)
{
    gezi_span rest = *in;
    size_t len;

    if (!gezi_der_take_header(&rest, tag, &len) || len > rest.len) {
        return false;
    }
    *contents = (gezi_span){rest.bytes, len};
    *in = (gezi_span){rest.bytes + len, rest.len - len};
    return true;
}

size_t gezi_der_size(size_t len)
{
    return 2 + extra_length_bytes(len) + len;
}

uint8_t *gezi_der_put_header(uint8_t *out, uint8_t tag, size_t len)
{
    const size_t extra = extra_length_bytes(len);

    *out++ = tag;
    *out++ = (uint8_t)(extra == 0 ? len : 0x80 + extra);
    for (size_t i = extra; i > 0; i--) {
        *out++ = (uint8_t)(len >> 8 * (i - 1));
    }
    return out;
}
