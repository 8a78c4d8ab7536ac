/*
 * Values that are written as text. Hex is handled here, and base64 by the library. The values may
 * be secret, so a branch may depend on whether a character is a digit, but never on which digit it
 * is.
 */
#include "cli.h"

#include <string.h>

/* All ones if low <= number <= high, and otherwise zero. All three must be below 2^31. */
static unsigned between(unsigned number, unsigned low, unsigned high)
{
    unsigned mask = (((number - low) | (high - number)) >> 31) - 1;

    __asm__("" : "+r"(mask)); /* stops the compiler from turning the mask into a branch */
    return mask;
}

void put_hex(uint8_t *out, bytes raw)
{
    for (size_t i = 0; i < 2 * raw.len; i++) {
        const unsigned nibble = raw.data[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15U;

        out[i] = (uint8_t)('0' + nibble + (between(nibble, 10, 15) & ('a' - '0' - 10)));
    }
}

bytes hex_line(bytes raw)
{
    const bytes text = allocate(2 * raw.len + 1);

    put_hex(text.data, raw);
    text.data[2 * raw.len] = '\n';
    return text;
}

/*
 * If a space, line end or byte-order mark begins at *place, moves *place to its last byte and
 * returns true.
 */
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

/*
 * Counts the digits, and decodes them unless out is NULL. Bytes may have the prefix 0x, and be
 * separated by blanks, colons, commas or dashes. Returns false for any other text.
 */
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
            if (is_in_a_byte || *digits == 0) { /* a byte of one digit, or a minus sign */
                return false;
            }
        } else if (!skip_blank(text, &i)) {
            return false;
        }
    }
    return true;
}

/*
 * A parser stops at the first character that it does not accept. If the file is a secret in another
 * form, that position would reveal something about it. So this first rules out, in constant time,
 * the forms that the start of the file cannot have.
 */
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
    } else if (may_be_base64) {
        bytes raw = allocate(file.len - file.len / 4);

        if (gezi_base64_decode(raw.data, raw.len, &raw.len, file.data, file.len) == GEZI_OK) {
            found = (value){.raw = raw, .form = IN_BASE64};
        }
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
