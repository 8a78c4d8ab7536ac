/*
 * Which files a command may replace unasked. Nothing can tell whether a file is precious, since a
 * private key may be any bytes. So a file must show that it is an earlier result of the same kind.
 */
#include "cli.h"

#include <ctype.h>
#include <string.h>

static bool same_but_for_spaces(bytes a, bytes b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.len && isspace(a.data[i])) {
            i++;
        }
        while (j < b.len && isspace(b.data[j])) {
            j++;
        }
        if (i == a.len || j == b.len || a.data[i] != b.data[j]) {
            return i == a.len && j == b.len;
        }
    }
}

/* The key and nothing else: not a certificate, and not a longer text that holds one. */
static bool is_public_key_file(bytes file)
{
    gezi_key key;

    return decode_key(&key, file, GEZI_KEY_PUBLIC) == GEZI_OK &&
           (same_but_for_spaces(file, encode_key(key, GEZI_FORMAT_PEM)) ||
            same_but_for_spaces(file, encode_key(key, GEZI_FORMAT_DER)));
}

/* Programs add a leading zero or a line end to a bare key, or its public half. */
static bool may_be_bare_key(size_t len)
{
    enum { MOST_ADDED = 3 };
    algorithm alg;

    for (size_t i = 0; algorithm_at(&alg, i); i++) {
        const size_t lengths[] = {alg.seed_len, alg.sk_len, alg.pk_len, alg.sk_len + alg.pk_len};

        for (size_t j = 0; j < COUNT(lengths); j++) {
            if (len >= lengths[j] && len <= lengths[j] + MOST_ADDED) {
                return true;
            }
        }
    }
    return false;
}

static bool has_length_of(output_kind kind, size_t len)
{
    algorithm alg;

    for (size_t i = 0; algorithm_at(&alg, i); i++) {
        if (kind == SIGNATURE_OUTPUT ? alg.sig != NULL && len == alg.sig->signature_len
                                     : alg.kem != NULL && len == alg.kem->ct_len) {
            return true;
        }
    }
    return false;
}

/*
 * The shortest such result has 640 bytes, and so about 235 different values, with a deviation of 4.
 * Text has far fewer, in any encoding.
 */
static bool looks_random(bytes raw)
{
    bool seen[256] = {0};
    size_t different = 0;

    for (size_t i = 0; i < raw.len; i++) {
        different += !seen[raw.data[i]];
        seen[raw.data[i]] = true;
    }
    return different >= 200;
}

/* Whether these first bytes begin a DER SEQUENCE of exactly that size, as in any key container. */
static bool is_der_of_size(bytes start, uint64_t size)
{
    if (start.len < 2 || start.data[0] != 0x30) {
        return false;
    }
    const bool is_short = start.data[1] < 0x80;
    const size_t header_len = 2 + (is_short ? 0 : start.data[1] & 0x7FU);
    uint64_t len = is_short ? start.data[1] : 0;

    for (size_t i = 2; i < header_len && i < start.len; i++) {
        len = len << 8 | start.data[i];
    }
    return header_len + len == size;
}

static bool is_sm2_der(output_kind kind, bytes der)
{
    uint8_t signature[GEZI_SM2_SIGNATURE_BYTES];
    bytes ciphertext;

    return kind == SIGNATURE_OUTPUT
               ? der.len != sizeof signature &&
                     gezi_sm2_import_signature(signature, der.data, der.len) == GEZI_OK
               : sm2_ciphertext_as(&ciphertext, GEZI_SM2_C1C3C2, der, GEZI_SM2_DER);
}

bool is_earlier_result(const char *path, uint64_t size, output_kind kind)
{
    const bytes file = read_file(path);

    if (size > GEZI_KEY_FILE_LIMIT) {
        return kind == CIPHERTEXT_OUTPUT && is_der_of_size(file, size) &&
               is_sm2_der(kind, read_whole_file(path));
    }
    if (kind == PUBLIC_KEY_OUTPUT) {
        return is_public_key_file(file);
    }
    const bytes raw = decode_value(file).raw;

    if (is_der_of_size(raw, raw.len)) {
        return is_sm2_der(kind, raw);
    }
    return has_length_of(kind, raw.len) && !may_be_bare_key(raw.len) && looks_random(raw);
}
