#include "formats/pem.h"

#include "base/ct.h"

#define BEGIN GEZI_TEXT("-----BEGIN ")
#define END GEZI_TEXT("-----END ")
#define DASHES GEZI_TEXT("-----")

enum { LINE_BYTES = 48, NOT_A_DIGIT = 64 };

/* The alphabet of RFC 4648, Table 1, as runs of consecutive characters. */
static const struct {
    uint8_t character, value, count;
} runs[] = {{'A', 0, 26}, {'a', 26, 26}, {'0', 52, 10}, {'+', 62, 1}, {'/', 63, 1}};

static uint32_t digit_value(uint32_t character)
{
    uint32_t value = NOT_A_DIGIT;

    for (size_t i = 0; i < GEZI_COUNT(runs); i++) {
        const uint32_t first = runs[i].character;

        value ^= gezi_ct_mask_between(character, first, first + runs[i].count - 1) &
                 (NOT_A_DIGIT ^ (character - first + runs[i].value));
    }
    return value;
}

static uint8_t digit(uint32_t value)
{
    uint32_t character = 0;

    for (size_t i = 0; i < GEZI_COUNT(runs); i++) {
        const uint32_t first = runs[i].value;

        character |= gezi_ct_mask_between(value, first, first + runs[i].count - 1) &
                     (value - first + runs[i].character);
    }
    return (uint8_t)character;
}

/* 'A' for every digit, and any other character as it is. The layout of a file is public. */
static uint32_t layout_of(uint32_t character)
{
    const uint32_t is_digit = gezi_ct_mask_less(digit_value(character), NOT_A_DIGIT);

    return gezi_declassified(is_digit) != 0 ? 'A' : gezi_declassified(character);
}

/* Only the verdict is public: callers compare labels, or check that two copies of a key agree. */
bool gezi_span_equal(gezi_span a, gezi_span b)
{
    return a.len == b.len && gezi_declassified(gezi_ct_mask_differ(a.bytes, b.bytes, a.len)) == 0;
}

/* Splits text around the first marker, which begins with a dash. */
static bool split(gezi_span *before, gezi_span *text, gezi_span marker)
{
    for (size_t i = 0; i + marker.len <= text->len; i++) {
        if (gezi_declassified(gezi_ct_mask_between(text->bytes[i], '-', '-')) != 0 &&
            gezi_span_equal((gezi_span){text->bytes + i, marker.len}, marker)) {
            *before = (gezi_span){text->bytes, i};
            *text = (gezi_span){text->bytes + i + marker.len, text->len - i - marker.len};
            return true;
        }
    }
    return false;
}

bool gezi_pem_take(gezi_span *text, gezi_pem_block *block)
{
    gezi_span skipped, inside, end_label;

    if (!split(&skipped, text, BEGIN)) {
        return false;
    }
    /* A block reaches no further than the next, so that a cut one cannot swallow it. */
    gezi_span rest = *text;

    if (!split(&inside, &rest, BEGIN)) {
        inside = *text;
    }
    *text = (gezi_span){text->bytes + inside.len, text->len - inside.len};
    *block = (gezi_pem_block){.label = inside, .status = GEZI_ERR_FILE_TRUNCATED};
    if (split(&block->label, &inside, DASHES) && split(&block->body, &inside, END) &&
        split(&end_label, &inside, DASHES)) {
        block->status =
            gezi_span_equal(end_label, block->label) ? GEZI_OK : GEZI_ERR_FILE_MISLABELLED;
    }
    /* OpenSSL's traditional encrypted keys keep their label, and add a Proc-Type header. */
    rest = block->body;
    if (block->status == GEZI_OK && split(&skipped, &rest, GEZI_TEXT("-Type: 4,ENCRYPTED"))) {
        block->status = GEZI_ERR_FILE_ENCRYPTED;
    }
    return true;
}

/* A no-break space, as in a block copied from a web page, or an escaped line end, as in JSON. */
static bool is_blank_pair(uint32_t kind, uint32_t next)
{
    if (kind != '\\') {
        return kind == 0xC2 && layout_of(next) == 0xA0;
    }
    /* In a valid file, what follows a backslash is no part of the key. */
    return gezi_declassified(gezi_ct_mask_between(next, 'n', 'n') |
                             gezi_ct_mask_between(next, 'r', 'r')) != 0;
}

gezi_status gezi_pem_decode(uint8_t *out, size_t *out_len, gezi_span body)
{
    uint32_t held = 0;
    size_t bits = 0;
    bool padded = false;

    *out_len = 0;
    for (size_t i = 0; i < body.len; i++) {
        const uint32_t kind = layout_of(body.bytes[i]);

        if (kind == 'A' && !padded) {
            held = held << 6 | digit_value(body.bytes[i]);
            bits += 6;
            if (bits >= 8) {
                bits -= 8;
                out[(*out_len)++] = (uint8_t)(held >> bits);
            }
        } else if (kind == '=') {
            padded = true;
        } else if (i + 1 < body.len && is_blank_pair(kind, body.bytes[i + 1])) {
            i++;
        } else if (kind != ' ' && (kind < '\t' || kind > '\r')) {
            return GEZI_ERR_FILE_BASE64;
        }
    }
    return GEZI_OK;
}

size_t gezi_pem_size(gezi_span label, size_t der_len)
{
    size_t size = BEGIN.len + END.len + 2 * (label.len + DASHES.len + 1);

    /* Counted, so that objects that handle secrets hold no division at all. */
    for (size_t i = 0, column = 0; i < der_len; i += 3, column = (column + 4) & 63) {
        size += column == 0 ? 5 : 4;
    }
    return size;
}

static uint8_t *put_line(uint8_t *out, gezi_span marker, gezi_span label)
{
    const gezi_span parts[] = {marker, label, DASHES, GEZI_TEXT("\n")};

    for (size_t i = 0; i < GEZI_COUNT(parts); i++) {
        memcpy(out, parts[i].bytes, parts[i].len);
        out += parts[i].len;
    }
    return out;
}

void gezi_pem_encode(uint8_t *out, gezi_span label, gezi_span der)
{
    out = put_line(out, BEGIN, label);
    for (size_t line = 0; line < der.len; line += LINE_BYTES) {
        for (size_t i = line; i < line + LINE_BYTES && i < der.len; i += 3) {
            uint32_t group = 0;

            for (size_t j = i; j < i + 3; j++) {
                group = group << 8 | (j < der.len ? der.bytes[j] : 0U);
            }
            for (size_t j = 0; j < 4; j++) {
                *out++ = i + j <= der.len ? digit(group >> (18 - 6 * j) & 63) : '=';
            }
        }
        *out++ = '\n';
    }
    put_line(out, END, label);
}
