/* The convert command. */
#include "cli.h"

#include <string.h>
#include <strings.h>

typedef enum { PEM, DER, RAW, HEX } format;
typedef enum { PRIVATE, PUBLIC, CIPHERTEXT, SIGNATURE } kind;

static const char *const formats[] = {"pem", "der", "raw", "hex"};
static const char *const kinds[] = {"private", "public", "ciphertext", "signature"};

/* The place of an option's value among its choices. */
static size_t choose(const char *option, const char *given, const char *const *choices,
                     size_t count)
{
    char listed[64] = "";

    for (size_t i = 0; i < count; i++) {
        if (given != NULL && strcasecmp(given, choices[i]) == 0) {
            return i;
        }
        (void)snprintf(listed + strlen(listed), sizeof listed - strlen(listed), " %s", choices[i]);
    }
    FAIL("--%s must be one of:%s", option, listed);
}

static bytes bare_value(bytes file, const char *name, const algorithm *alg, kind what)
{
    static const char *const words[] = {"private key", "public key", "ciphertext", "signature"};
    const size_t lengths[] = {alg->sk_len, alg->pk_len, alg->kem != NULL ? alg->kem->ct_len : 0,
                              alg->sig != NULL ? alg->sig->signature_len : 0};
    const value in = decode_value(file);
    const bytes raw = in.raw;

    if (lengths[what] == 0) {
        FAIL("%s has no %s", alg->name, words[what]);
    }
    /* Padding it would turn a d that lost its end into another valid key. */
    if (alg->sig == &gezi_sm2 && what == PRIVATE && in.form == IN_HEX && in.digits != 0 &&
        in.digits < 64) {
        FAIL("%s: d has %zu hex digits, not 64: it is cut short, or its leading zeros were dropped "
             "and must be put back",
             name, in.digits);
    }
    if (alg->sig == &gezi_sm2 && what == PUBLIC && (raw.len == 33 || raw.len == 64)) {
        const bytes pk = allocate(alg->pk_len);

        require(gezi_sm2_import_public(pk.data, raw.data, raw.len), name);
        return pk;
    }
    if (alg->sig == &gezi_sm2 && what == PRIVATE && raw.len == 33 && raw.data[0] == 0) {
        return (bytes){raw.data + 1, 32}; /* Java's BigInteger adds a byte for the sign */
    }
    if (raw.len != lengths[what] && (what != PRIVATE || raw.len != alg->seed_len)) {
        char seed[40] = "";

        if (what == PRIVATE && alg->seed_len != alg->sk_len) {
            (void)snprintf(seed, sizeof seed, ", or %zu as a seed", alg->seed_len);
        }
        FAIL("%s: wrong length: %s, but the %s of %s has %zu bytes%s", name, describe(in),
             words[what], alg->name, lengths[what], seed);
    }
    return raw;
}

static void write_bare(const arguments *args, const uint8_t *data, size_t len, format to,
                       output_kind written)
{
    const bytes raw = allocate(len);

    memcpy(raw.data, data, len);
    write_output(args, to == HEX ? hex_line(raw) : raw, written);
}

static gezi_sm2_form order_of(const char *option, const char *given)
{
    static const char *const orders[] = {"c1c3c2", "c1c2c3"};

    return choose(option, given, orders, COUNT(orders)) == 0 ? GEZI_SM2_C1C3C2 : GEZI_SM2_C1C2C3;
}

static bytes converted_sm2_ciphertext(const arguments *args, format to)
{
    const char *const name = input_name(args->operands[0]), *const order = args->option[TO_ORDER];
    const value file = decode_value(read_whole_file(args->operands[0]));
    const bytes in = file.raw;
    const gezi_sm2_form form = to == DER       ? GEZI_SM2_DER
                               : order != NULL ? order_of("to-order", order)
                                               : GEZI_SM2_C1C3C2;
    bytes out;

    if (sm2_ciphertext_as(&out, form, in, GEZI_SM2_DER)) {
        return out;
    }
    if (!sm2_ciphertext_as(&out, form, in, GEZI_SM2_C1C3C2)) {
        FAIL("%s: not an SM2 ciphertext in DER, C1C3C2 or C1C2C3; found %s", name, describe(file));
    }
    if (args->option[ORDER] == NULL) {
        FAIL("%s: a raw ciphertext does not show its order; give --order c1c3c2 or c1c2c3", name);
    }
    sm2_ciphertext_as(&out, form, in, order_of("order", args->option[ORDER]));
    return out;
}

static void convert_sm2_value(const arguments *args, kind what, format to)
{
    bytes out;

    if (to == PEM) {
        FAIL("only keys have PEM; use --to der, raw or hex");
    }
    if (what == CIPHERTEXT) {
        out = converted_sm2_ciphertext(args, to);
    } else if (!read_sm2_signature(&out, args->operands[0])) {
        exit(EXIT_BAD_INPUT);
    } else if (to == DER) {
        out = sm2_der_signature(out);
    }
    write_bare(args, out.data, out.len, to,
               what == CIPHERTEXT ? CIPHERTEXT_OUTPUT : SIGNATURE_OUTPUT);
}

static gezi_key expanded(gezi_key key)
{
    const algorithm alg = find_algorithm(key.algorithm, WITH_KEYS);
    const bytes pk = allocate(alg.pk_len);
    const bytes sk = allocate(alg.sk_len);

    if (key.kind == GEZI_KEY_PUBLIC || key.raw_len == alg.sk_len) {
        return key;
    }
    require(alg.kem != NULL ? gezi_kem_keygen_derand(alg.kem, pk.data, pk.len, sk.data, sk.len,
                                                     key.raw, key.raw_len)
                            : gezi_sig_keygen_derand(alg.sig, pk.data, pk.len, sk.data, sk.len,
                                                     key.raw, key.raw_len),
            alg.name);
    return (gezi_key){alg.name, GEZI_KEY_PRIVATE, sk.data, sk.len};
}

int run_convert(const arguments *args)
{
    const format to = choose("to", args->option[TO], formats, COUNT(formats));
    const bool has_kind = args->option[KIND] != NULL;
    const kind what = has_kind ? choose("kind", args->option[KIND], kinds, COUNT(kinds)) : PRIVATE;
    const gezi_key_kind key_kind = what == PRIVATE ? GEZI_KEY_PRIVATE : GEZI_KEY_PUBLIC;
    const algorithm alg = args->option[ALG] != NULL ? find_algorithm(args->option[ALG], WITH_KEYS)
                                                    : (algorithm){.family = WITH_KEYS};

    if (alg.sig == &gezi_sm2 && what > PUBLIC) {
        convert_sm2_value(args, what, to);
        return 0;
    }
    const char *const name = input_name(args->operands[0]);
    const bytes file = read_file(args->operands[0]);
    gezi_key key;
    gezi_status status = decode_key(&key, file, has_kind ? key_kind : GEZI_KEY_ANY);
    /* Raw bytes may happen to begin like DER that was cut, but never hold a PEM line. */
    const bool is_bare = what > PUBLIC || status == GEZI_ERR_FILE_NO_KEY ||
                         (status == GEZI_ERR_FILE_TRUNCATED && has_kind &&
                          memmem(file.data, file.len, "-----", 5) == NULL);

    if (is_bare && status != GEZI_ERR_FILE_TOO_LARGE) {
        if (alg.name == NULL || !has_kind) {
            FAIL("%s: not a key in DER, or in PEM saved as UTF-8 (not UTF-16); for raw, hex or "
                 "base64 input, give --alg and --kind",
                 name);
        }
        const bytes raw = bare_value(file, name, &alg, what);

        if (what > PUBLIC) {
            if (to == PEM || to == DER) {
                FAIL("only keys have PEM and DER; use --to raw or --to hex");
            }
            write_bare(args, raw.data, raw.len, to,
                       what == CIPHERTEXT ? CIPHERTEXT_OUTPUT : SIGNATURE_OUTPUT);
            return 0;
        }
        key = (gezi_key){alg.name, key_kind, raw.data, raw.len};
        status = gezi_key_check(&key);
    }
    require(status, name);
    if (alg.name != NULL && strcmp(alg.name, key.algorithm) != 0) {
        FAIL("%s: the key is for %s, not %s", name, key.algorithm, alg.name);
    }
    if (args->option[EXPANDED] != NULL) {
        key = expanded(key);
    }
    if (to == PEM || to == DER) {
        write_key(args, key, to == PEM ? GEZI_FORMAT_PEM : GEZI_FORMAT_DER);
    } else {
        write_bare(args, key.raw, key.raw_len, to, output_kind_of(key));
    }
    return 0;
}
