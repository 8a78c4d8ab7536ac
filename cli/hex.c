/* Not printf and scanf, whose tables would be indexed by secrets. */
#include "cli.h"

#include <string.h>

/* All ones if low <= value <= high, for small numbers. */
static unsigned between(unsigned value, unsigned low, unsigned high)
{
    return (((value - low) | (high - value)) >> 31) - 1;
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

bool parse_hex(bytes *raw, size_t *digits, bytes text)
{
    size_t i = text.len >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

    *raw = allocate(text.len / 2 + 1);
    for (*digits = 0; i < text.len; i++) {
        const unsigned c = text.data[i];
        const unsigned is_decimal = between(c, '0', '9');
        const unsigned is_letter = between(c | 0x20, 'a', 'f');

        if ((is_decimal | is_letter) != 0) {
            uint8_t *const byte = &raw->data[(*digits)++ / 2];

            *byte = (uint8_t)(*byte << 4 | ((c & 15) + (is_letter & 9)));
        } else if ((c | 0x20) == 'x' && *digits == 1 && text.data[i - 1] == '0') {
            *digits = 0;
        } else if (c == '\0' || strchr(" \t\r\n:", (int)c) == NULL) {
            return false;
        }
    }
    raw->len = *digits / 2;
    return true;
}
