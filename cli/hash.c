#include "cli.h"

#include <string.h>

enum { MAX_LENGTH = 1 << 20, CHUNK = 1 << 16 };

static size_t output_length(const gezi_hash *hash, const char *text)
{
    char *end;

    if (text == NULL) {
        /* For an XOF, its capacity: the least that gives its full strength against collisions. */
        return hash->digest_len != 0 ? hash->digest_len : 200 - hash->block_len;
    }
    const unsigned long len = strtoul(text, &end, 10);

    if (*end != '\0' || len < 1 || len > MAX_LENGTH) {
        FAIL("--length must be a number of bytes from 1 to %d", MAX_LENGTH);
    }
    if (hash->digest_len != 0 && len != hash->digest_len) {
        FAIL("%s always gives %zu bytes; --length is for SHAKE", hash->name, hash->digest_len);
    }
    return len;
}

/* As sha256sum does: a leading backslash says that the name has escapes. */
static void print_line(bytes digest, const char *path)
{
    printf("%s", strpbrk(path, "\\\n\r") != NULL ? "\\" : "");
    for (size_t i = 0; i < digest.len; i++) {
        printf("%02x", digest.data[i]);
    }
    printf("  ");
    for (; *path != '\0'; path++) {
        if (*path == '\n' || *path == '\r') {
            printf("\\%c", *path == '\n' ? 'n' : 'r');
        } else {
            printf("%s%c", *path == '\\' ? "\\" : "", *path);
        }
    }
    putchar('\n');
}

static bool hash_file(const gezi_hash *hash, bytes digest, bytes chunk, const char *path)
{
    FILE *const file = open_input(path);
    gezi_hash_stream stream;

    if (file == NULL) {
        return false;
    }
    require(gezi_hash_init(hash, &stream), hash->name);
    while (!feof(file) && !ferror(file)) {
        require(gezi_hash_update(&stream, chunk.data, fread(chunk.data, 1, chunk.len, file)),
                hash->name);
    }
    require(gezi_hash_final(digest.data, digest.len, &stream), hash->name);
    if (!close_input(file, path)) {
        return false;
    }
    print_line(digest, path);
    return true;
}

int run_hash(const arguments *args)
{
    const gezi_hash *const hash = find_algorithm(args->operands[0], HASHES).hash;
    const bytes digest = allocate(output_length(hash, args->option[LENGTH]));
    const bytes chunk = allocate(CHUNK);
    bool all_read = args->count > 1 || hash_file(hash, digest, chunk, "-");

    for (size_t i = 1; i < args->count; i++) {
        all_read &= hash_file(hash, digest, chunk, args->operands[i]);
    }
    return all_read ? 0 : EXIT_BAD_INPUT;
}
