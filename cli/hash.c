/* The hash command. */
#include "cli.h"

#include <string.h>

enum { MAX_LENGTH = 1 << 20 };

static size_t output_length(const gezi_hash *hash, const char *text)
{
    char *end;

    if (text == NULL) {
        return gezi_hash_full_len(hash);
    }
    const long len = strtol(text, &end, 10);

    if (*end != '\0' || len < 1 || len > MAX_LENGTH) {
        FAIL("--length must be a number of bytes from 1 to %d", MAX_LENGTH);
    }
    if (hash->digest_len != 0 && (size_t)len != hash->digest_len) {
        FAIL("%s always gives %zu bytes; --length is for SHAKE", hash->name, hash->digest_len);
    }
    return (size_t)len;
}

/* As sha256sum does: a leading backslash says that the name has escapes. */
static void print_line(bytes digest, const char *path)
{
    static bytes hex; /* one buffer for all files, since their digests are equally long */

    if (hex.data == NULL) {
        hex = allocate(2 * digest.len);
    }
    put_hex(hex.data, digest);
    printf("%s%.*s  ", strpbrk(path, "\\\n\r") != NULL ? "\\" : "", (int)(2 * digest.len),
           (const char *)hex.data);
    for (; *path != '\0'; path++) {
        if (*path == '\n' || *path == '\r') {
            printf("\\%c", *path == '\n' ? 'n' : 'r');
        } else {
            printf("%s%c", *path == '\\' ? "\\" : "", *path);
        }
    }
    putchar('\n');
}

static bool print_digest(const gezi_hash *hash, bytes digest, const char *path)
{
    gezi_hash_stream stream;

    require(gezi_hash_init(hash, &stream), hash->name);
    const bool was_read = hash_file(&stream, path);

    require(gezi_hash_final(digest.data, digest.len, &stream), hash->name);
    if (was_read) {
        print_line(digest, path);
    }
    return was_read;
}

int run_hash(const arguments *args)
{
    const gezi_hash *const hash = find_algorithm(args->operands[0], HASHES).hash;
    const bytes digest = allocate(output_length(hash, args->option[LENGTH]));
    bool all_read = args->count > 1 || print_digest(hash, digest, "-");

    for (size_t i = 1; i < args->count; i++) {
        all_read &= print_digest(hash, digest, args->operands[i]);
    }
    return all_read ? 0 : EXIT_BAD_INPUT;
}
