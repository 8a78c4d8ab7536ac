#include "driver.h"

#include <string.h>

/* Request: a file and the wanted kind of key. Reply: the algorithm, the kind and the raw key. */
void key_decode(const field *in, size_t count)
{
    const field buffer = output_field(in[0].len > 65 ? in[0].len : 65);
    gezi_key key;

    CHECK(count == 2);
    reply_status(
        gezi_key_decode(&key, BUFFER(buffer), BUFFER(in[0]), (gezi_key_kind)number_of(in[1])));
    if (key.algorithm != NULL) {
        reply((field){(uint8_t *)key.algorithm, strlen(key.algorithm)});
        reply((field){&(uint8_t){(uint8_t)key.kind}, 1});
        reply((field){(uint8_t *)key.raw, key.raw_len});
    }
}

/* Request: the algorithm, the kind, the raw key and a format. Reply: the file. */
void key_encode(const field *in, size_t count)
{
    const gezi_key key = {text_of(in[0]), (gezi_key_kind)number_of(in[1]), BUFFER(in[2])};
    field file = output_field(GEZI_KEY_FILE_SIZE(key.raw_len));

    CHECK(count == 4);
    reply_status(gezi_key_encode(BUFFER(file), &file.len, &key, (gezi_key_format)number_of(in[3])));
    reply(file);
}
