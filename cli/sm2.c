/* SM2's encryption, and the forms in which other programs write its values. */
#include "cli.h"

#include <string.h>

enum { MORE_THAN_RAW = 32 }; /* the most that DER adds */

static gezi_key read_sm2_key(const char *path, gezi_key_kind kind)
{
    const gezi_key key = read_key(path, kind);

    if (strcmp(key.algorithm, gezi_sm2.name) != 0) {
        FAIL("%s: the key is for %s, but only SM2 encrypts", input_name(path), key.algorithm);
    }
    return key;
}

bool sm2_ciphertext_as(bytes *out, gezi_sm2_form to, bytes in, gezi_sm2_form from)
{
    *out = allocate(in.len + MORE_THAN_RAW);
    return gezi_sm2_convert_ciphertext(out->data, out->len, &out->len, to, in.data, in.len, from) ==
           GEZI_OK;
}

bool read_sm2_signature(bytes *raw, const char *path)
{
    const value in = read_value(path);

    *raw = allocate(GEZI_SM2_SIGNATURE_BYTES);
    if (gezi_sm2_import_signature(raw->data, in.raw.data, in.raw.len) != GEZI_OK) {
        report("%s: not an SM2 signature, which is DER or r and s in 32 bytes each; found %s",
               input_name(path), describe(in));
        return false;
    }
    return true;
}

bytes sm2_der_signature(bytes raw)
{
    bytes der = allocate(72);

    require(gezi_sm2_signature_to_der(der.data, &der.len, raw.data), gezi_sm2.name);
    return der;
}

int run_encrypt(const arguments *args)
{
    const gezi_key key = read_sm2_key(args->operands[0], GEZI_KEY_PUBLIC);

    check_output(args, CIPHERTEXT_OUTPUT); /* before a pipe has been used up */
    const bytes message = read_whole_file(args->operands[1]);
    const bytes ct = allocate(GEZI_SM2_CT_BYTES(message.len));
    bytes der;

    if (message.len == 0) {
        FAIL("%s: SM2 cannot encrypt an empty file", input_name(args->operands[1]));
    }
    require(gezi_sm2_encrypt(ct.data, ct.len, message.data, message.len, key.raw), key.algorithm);
    require(sm2_ciphertext_as(&der, GEZI_SM2_DER, ct, GEZI_SM2_C1C3C2) ? GEZI_OK
                                                                       : GEZI_ERR_CIPHERTEXT,
            key.algorithm);
    write_output(args, der, CIPHERTEXT_OUTPUT);
    return 0;
}

int run_decrypt(const arguments *args)
{
    static const gezi_sm2_form forms[] = {GEZI_SM2_DER, GEZI_SM2_C1C3C2, GEZI_SM2_C1C2C3};
    const gezi_key key = read_sm2_key(args->operands[0], GEZI_KEY_PRIVATE);

    check_output(args, SECRET_OUTPUT); /* before a pipe has been used up */
    const value in = decode_value(read_whole_file(args->operands[1]));
    bytes ct = allocate(in.raw.len + MORE_THAN_RAW), message = allocate(in.raw.len);
    const size_t room = ct.len;
    bool has_a_form = false;

    /* C3 tells the two raw orders apart. */
    for (size_t i = 0; i < COUNT(forms); i++) {
        if (gezi_sm2_convert_ciphertext(ct.data, room, &ct.len, GEZI_SM2_C1C3C2, in.raw.data,
                                        in.raw.len, forms[i]) == GEZI_OK) {
            message.len = ct.len - GEZI_SM2_CT_BYTES(0);
            has_a_form = true;
            if (gezi_sm2_decrypt(message.data, message.len, ct.data, ct.len, key.raw) == GEZI_OK) {
                write_output(args, message, SECRET_OUTPUT);
                return 0;
            }
        }
    }
    if (!has_a_form) {
        FAIL("%s: not an SM2 ciphertext in DER, C1C3C2 or C1C2C3; found %s",
             input_name(args->operands[1]), describe(in));
    }
    report("%s: the ciphertext was altered, or is for another key", input_name(args->operands[1]));
    return EXIT_CHECK_FAILED;
}
