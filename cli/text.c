/* Hex and base64. Whether a character is a digit may steer a branch, but never which it is. */
#include "cli.h"

#include <string.h>

/* All ones if low <= number <= high, for small numbers. */
static unsigned between(unsigned number, unsigned low, unsigned high)
{
    unsigned mask = (((number - low) | (high - number)) >> 31) - 1;

    __asm__("" : "+r"(mask)); /* or the compiler may make a branch of it */
    return mask;
}

bytes hex_line(bytes raw)
{
    const bytes text = allocate(2 * raw.len + 1);

    for (size_t i = 0; i < 2 * raw.len; i++) {
        const unsigned nibble = raw.data[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15U;

        text.data[i] = (uint8_t)('0' + nibble + (between(nibble, 10, 15) & ('a' - '0' - 10)));
    }
    text.data[2 * raw.len] = '\n';
    return text;
}

/* Moves to the last byte of a space, line end or byte-order mark, if one begins at that place. */
static bool skip_blank(bytes text, size_t *place)
{
    static const char *const blanks[] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xEF\xBB\xBF"};

    for (size_t j = 0; j < COUNT(blanks); j++) {
        const size_t len = strlen(blanks[j]);

        if (len <= text.len - *place && memcmp(text.data + *place, blanks[j], len) == 0) {
            *place += len - 1;
            return true;
        }
    }
    return false;
}

/* These two count the digits, and decode them unless out is NULL. False for any other text. */
static bool parse_hex(uint8_t *out, size_t *digits, bytes text)
{
    unsigned held = 0;

    *digits = 0;
    for (size_t i = 0; i < text.len; i++) {
        const unsigned c = text.data[i];
        const unsigned is_letter = between(c | 0x20, 'a', 'f');
        const bool is_in_a_byte = *digits % 2 != 0;

        if ((between(c, '0', '9') | is_letter) != 0) {
            held = held << 4 | ((c & 15) + (is_letter & 9));
            if (out != NULL && is_in_a_byte) {
                out[*digits / 2] = (uint8_t)held;
            }
            ++*digits;
        } else if ((c | 0x20) == 'x' && is_in_a_byte && text.data[i - 1] == '0') {
            --*digits;
        } else if (c == ':' || c == ',' || c == '-') {
            if (is_in_a_byte || *digits == 0) { /* a dropped zero, or a negative number */
                return false;
            }
        } else if (!skip_blank(text, &i)) {
            return false;
        }
    }
    return true;
}

static bool parse_base64(uint8_t *out, size_t *digits, bytes text)
{
    unsigned held = 0;
    bool padded = false;

    *digits = 0;
    for (size_t i = 0; i < text.len; i++) {
        const unsigned c = text.data[i];
        const unsigned place = (between(c, 'A', 'Z') & (c - 'A' + 1)) |
                               (between(c, 'a', 'z') & (c - 'a' + 27)) |
                               (between(c, '0', '9') & (c - '0' + 53)) |
                               (between(c, '+', '+') & 63) | (between(c, '/', '/') & 64);

        if (place != 0 && !padded) { /* counted from 1 in the alphabet */
            held = held << 6 | (place - 1);
            if (out != NULL && *digits % 4 != 0) {
                out[*digits * 3 / 4] = (uint8_t)(held >> (6 - *digits % 4 * 2));
            }
            ++*digits;
        } else if (c == '=') {
            padded = true;
        } else if (!skip_blank(text, &i)) {
            return false;
        }
    }
    return *digits % 4 != 1;
}

/* A parser stops at the first foreign character, which would give away part of a secret in another
 * form. So masks first rule out the forms that a file cannot have. */
static void survey(bool *may_be_hex, bool *may_be_base64, bytes file)
{
    enum { ENOUGH = 256 };
    unsigned is_text = ~0U, is_past_hex = 0;

    for (size_t i = 0; i < file.len && i < ENOUGH; i++) {
        const unsigned c = file.data[i];

        is_text &= between(c, '\t', 'z') | between(c, 0xA0, 0xC2) | between(c, 0xEF, 0xEF);
        is_past_hex |= between(c | 0x20, 'g', 'w');
    }
    *may_be_hex = (is_text & ~is_past_hex) != 0;
    *may_be_base64 = is_text != 0;
}

value decode_value(bytes file)
{
    value found = {.raw = file};
    bool may_be_hex, may_be_base64;
    size_t digits;

    survey(&may_be_hex, &may_be_base64, file);
    if (may_be_hex && parse_hex(NULL, &digits, file)) {
        found = (value){allocate(digits / 2), IN_HEX, digits};
        parse_hex(found.raw.data, &digits, file);
        found.raw.len = digits % 2 == 0 ? digits / 2 : 0;
    } else if (may_be_base64 && parse_base64(NULL, &digits, file)) {
        found = (value){allocate(digits * 3 / 4), IN_BASE64, digits};
        parse_base64(found.raw.data, &digits, file);
    }
    return found;
}

value read_value(const char *path)
{
    const bytes file = read_file(path);

    if (file.len > GEZI_KEY_FILE_LIMIT) {
        FAIL("%s: the file is over 1 MiB, too large for a signature or a KEM's ciphertext",
             input_name(path));
    }
    return decode_value(file);
}

const char *describe(value found)
{
    static char words[128];

    if (found.form == IN_HEX && found.digits == 0) {
        return "an empty file";
    }
    if (found.form == IN_HEX && found.digits % 2 != 0) {
        (void)snprintf(words, sizeof words, "an odd number of hex digits (%zu)", found.digits);
    } else {
        (void)snprintf(words, sizeof words, "%zu bytes %s", found.raw.len,
                       found.form == IN_HEX ? "in hex"
                       : found.form == IN_BASE64
                           ? "in base64 (it is not hex)"
                           : "that are not hex or base64 (save text as UTF-8, not UTF-16)");
    }
    return words;
}
