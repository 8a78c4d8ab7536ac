#include "formats/base64.h"

#include "base/wipe.h"

#include <gezi/key_file.h>

enum { NOT_A_DIGIT = 64 };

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

uint8_t *gezi_base64_encode(uint8_t *out, gezi_span in)
{
    for (size_t i = 0; i < in.len; i += 3) {
        uint32_t group = 0;

        for (size_t j = i; j < i + 3; j++) {
            group = group << 8 | (j < in.len ? in.bytes[j] : 0U);
        }
        for (size_t j = 0; j < 4; j++) {
            *out++ = i + j <= in.len ? digit(group >> (18 - 6 * j) & 63) : '=';
        }
    }
    return out;
}

uint32_t gezi_base64_layout(uint32_t character)
{
    const uint32_t is_digit = gezi_ct_mask_less(digit_value(character), NOT_A_DIGIT);

    /* Only digits carry data. Where they stand, and what surrounds them, is public. */
    return gezi_declassified(is_digit) != 0 ? 'A' : gezi_declassified(character);
}

bool gezi_base64_consume(gezi_base64_decoder *decoder, uint32_t character)
{
    const uint32_t layout = gezi_base64_layout(character);

    if (layout == '=') {
        decoder->is_padded = true;
        return true;
    }
    if (layout != 'A' || decoder->is_padded) {
        return false;
    }
    decoder->held = decoder->held << 6 | digit_value(character);
    decoder->held_bits += 6;
    if (decoder->held_bits >= 8) {
        decoder->held_bits -= 8;
        if (decoder->len < decoder->capacity) {
            decoder->out[decoder->len] = (uint8_t)(decoder->held >> decoder->held_bits);
        }
        decoder->len++;
    }
    return true;
}

/* The length of the space, line end, no-break space or byte-order mark that begins text, or 0. */
static size_t blank_len(gezi_span text)
{
    static const char blanks[][4] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xEF\xBB\xBF"};

    for (size_t i = 0; i < GEZI_COUNT(blanks); i++) {
        size_t len = 0;

        while (len < text.len && blanks[i][len] != '\0' &&
               gezi_base64_layout(text.bytes[len]) == (uint8_t)blanks[i][len]) {
            len++;
        }
        if (blanks[i][len] == '\0') {
            return len;
        }
    }
    return 0;
}

static GEZI_NOINLINE gezi_status decode(uint8_t *out, size_t capacity, size_t *out_len,
                                        gezi_span text)
{
    gezi_base64_decoder decoder = {.out = out, .capacity = capacity};

    for (size_t i = 0, step; i < text.len; i += step) {
        step = gezi_base64_consume(&decoder, text.bytes[i])
                   ? 1
                   : blank_len((gezi_span){text.bytes + i, text.len - i});
        if (step == 0) {
            return GEZI_ERR_FILE_BASE64;
        }
    }
    if (decoder.held_bits == 6) { /* a last group of one digit, which is less than a byte */
        return GEZI_ERR_FILE_BASE64;
    }
    *out_len = decoder.len;
    return decoder.len <= capacity ? GEZI_OK : GEZI_ERR_LENGTH;
}

gezi_status gezi_base64_decode(uint8_t *out, size_t capacity, size_t *out_len, const uint8_t *text,
                               size_t text_len)
{
    enum { DECODE_STACK = 512 }; /* more than the frames below this one, even unoptimized */
    gezi_status status = GEZI_ERR_ARGUMENT;

    if (!gezi_missing(out, capacity) && out_len != NULL && !gezi_missing(text, text_len)) {
        gezi_stack_mark mark = GEZI_STACK_UNMARKED;

        gezi_stack_note_below(&mark, DECODE_STACK);
        GEZI_RUN_AND_WIPE(&mark,
                          status = decode(out, capacity, out_len, (gezi_span){text, text_len}));
    }
    if (status != GEZI_OK) {
        gezi_clear_output(out, capacity);
        gezi_clear_output(out_len, sizeof *out_len);
    }
    return status;
}
