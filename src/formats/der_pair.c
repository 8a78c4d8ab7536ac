#include "formats/der_pair.h"

#include <string.h>

bool gezi_der_take_pair(gezi_span *in, uint8_t *raw, size_t width)
{
    memset(raw, 0, 2 * width);
    for (size_t i = 0; i < 2; i++) {
        gezi_span digits;

        if (!gezi_der_take(in, GEZI_DER_INTEGER, &digits) || digits.len == 0 ||
            digits.bytes[0] >= 0x80) {
            return false;
        }
        /* A leading zero is allowed only where the next byte would otherwise be read as a sign. */
        const size_t padding = digits.len > 1 && digits.bytes[0] == 0;
        const size_t len = digits.len - padding;

        if (len > width || (padding != 0 && digits.bytes[1] < 0x80)) {
            return false;
        }
        memcpy(raw + (i + 1) * width - len, digits.bytes + padding, len);
    }
    return true;
}

/* The number without its leading zeros. Zero itself keeps one byte. */
static gezi_span significant_bytes(const uint8_t *number, size_t width)
{
    size_t zeros = 0;

    while (zeros + 1 < width && number[zeros] == 0) {
        zeros++;
    }
    return (gezi_span){number + zeros, width - zeros};
}

size_t gezi_der_pair_size(const uint8_t *raw, size_t width)
{
    size_t size = 0;

    for (size_t i = 0; i < 2; i++) {
        const gezi_span digits = significant_bytes(raw + i * width, width);

        size += gezi_der_size(digits.len + (digits.bytes[0] >= 0x80));
    }
    return size;
}

uint8_t *gezi_der_put_pair(uint8_t *out, const uint8_t *raw, size_t width)
{
    for (size_t i = 0; i < 2; i++) {
        const gezi_span digits = significant_bytes(raw + i * width, width);
        const size_t padding = digits.bytes[0] >= 0x80;

        out = gezi_der_put_header(out, GEZI_DER_INTEGER, padding + digits.len);
        *out = 0;
        memcpy(out + padding, digits.bytes, digits.len);
        out += padding + digits.len;
    }
    return out;
}
