/* The commands that make, describe and convert keys. */
#include "cli.h"

#include <string.h>
#include <strings.h>

static gezi_status decode(gezi_key *key, bytes file, gezi_key_kind wanted)
{
    const bytes buffer = allocate(file.len);

    return gezi_key_decode(key, buffer.data, buffer.len, file.data, file.len, wanted);
}

gezi_key read_key(const char *path, gezi_key_kind wanted)
{
    gezi_key key;
    const gezi_status status = decode(&key, read_file(path), wanted);

    if (status == GEZI_ERR_FILE_IS_PRIVATE) {
        FAIL("%s: this is a private key; give its public key, which 'gezi pubkey' writes",
             input_name(path));
    }
    require(status, input_name(path));
    return key;
}

static void write_key(const arguments *args, gezi_key key, gezi_key_format format)
{
    bytes file = allocate(GEZI_KEY_FILE_SIZE(key.raw_len));

    require(gezi_key_encode(file.data, file.len, &file.len, &key, format), key.algorithm);
    write_output(args, file, key.kind == GEZI_KEY_PRIVATE);
}

gezi_key public_half(gezi_key key)
{
    const algorithm alg = find_algorithm(key.algorithm, WITH_KEYS);
    const bytes pk = allocate(alg.pk_len);

    if (key.kind == GEZI_KEY_PUBLIC) {
        return key;
    }
    require(alg.kem != NULL   ? gezi_kem_public_key(alg.kem, pk.data, pk.len, key.raw, key.raw_len)
            : alg.sig != NULL ? gezi_sig_public_key(alg.sig, pk.data, pk.len, key.raw, key.raw_len)
                              : gezi_x25519_public(pk.data, key.raw),
            alg.name);
    return (gezi_key){alg.name, GEZI_KEY_PUBLIC, pk.data, pk.len};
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

int run_keygen(const arguments *args)
{
    const algorithm alg = find_algorithm(args->operands[0], WITH_KEYS);
    const bytes seed = allocate(alg.seed_len);

    require(gezi_random(seed.data, seed.len), alg.name);
    write_key(args, (gezi_key){alg.name, GEZI_KEY_PRIVATE, seed.data, seed.len}, GEZI_FORMAT_PEM);
    return 0;
}

int run_pubkey(const arguments *args)
{
    write_key(args, public_half(read_key(args->operands[0], GEZI_KEY_ANY)), GEZI_FORMAT_PEM);
    return 0;
}

int run_inspect(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_ANY);
    const gezi_key pk = public_half(key);
    const algorithm alg = find_algorithm(key.algorithm, WITH_KEYS);
    const bytes digest = allocate(GEZI_SHA3_256_BYTES);
    const bool is_private = key.kind == GEZI_KEY_PRIVATE;
    const char *const private_form = key.raw_len == alg.seed_len ? "seed" : "expanded";

    require(gezi_hash_digest(&gezi_sha3_256, digest.data, digest.len, pk.raw, pk.raw_len),
            alg.name);
    printf(
        args->option[JSON] != NULL
            ? "{\"algorithm\": \"%s\", \"standing\": \"%s\", \"kind\": \"%s\", \"form\": \"%s\", "
              "\"fingerprint\": \"%.64s\"}\n"
            : "algorithm    %s\nstanding     %s\nkind         %s\nform         %s\nfingerprint  "
              "%.64s\n",
        alg.name, alg.standing, is_private ? "private" : "public",
        is_private ? private_form : "plain", (const char *)hex_line(digest).data);
    return 0;
}

/* ---- convert ---- */

typedef enum { PEM, DER, RAW, HEX } format;
typedef enum { PRIVATE, PUBLIC, CIPHERTEXT, SIGNATURE } kind;

static const char *const formats[] = {"pem", "der", "raw", "hex"};
static const char *const kinds[] = {"private", "public", "ciphertext", "signature"};

/* The place of an option's value among its choices. */
static size_t choose(const char *option, const char *value, const char *const *choices,
                     size_t count)
{
    char listed[64] = "";

    for (size_t i = 0; i < count; i++) {
        if (value != NULL && strcasecmp(value, choices[i]) == 0) {
            return i;
        }
        (void)snprintf(listed + strlen(listed), sizeof listed - strlen(listed), " %s", choices[i]);
    }
    FAIL("--%s must be one of:%s", option, listed);
}

/* Raw keys, ciphertexts and signatures are random bytes, so none looks like hex. */
static bytes raw_or_hex(bytes file, const char *name, const algorithm *alg, kind what)
{
    static const char *const words[] = {"private key", "public key", "ciphertext", "signature"};
    const size_t lengths[] = {alg->sk_len, alg->pk_len, alg->kem != NULL ? alg->kem->ct_len : 0,
                              alg->sig != NULL ? alg->sig->signature_len : 0};
    bytes raw;
    size_t digits;
    const bool is_hex = parse_hex(&raw, &digits, file);

    if (lengths[what] == 0) {
        FAIL("%s has no %s", alg->name, words[what]);
    }
    if (!is_hex) {
        raw = file;
    } else if (digits % 2 != 0) {
        FAIL("%s: the hex has an odd number of digits", name);
    }
    if (raw.len != lengths[what] && (what != PRIVATE || raw.len != alg->seed_len)) {
        char seed[40] = "";

        if (what == PRIVATE && alg->seed_len != alg->sk_len) {
            (void)snprintf(seed, sizeof seed, ", or %zu as a seed", alg->seed_len);
        }
        FAIL("%s: wrong length: %zu bytes%s, but the %s of %s has %zu%s", name, raw.len,
             is_hex ? " in hex" : " that are not hex", words[what], alg->name, lengths[what], seed);
    }
    return raw;
}

static void write_bare(const arguments *args, const uint8_t *data, size_t len, format to,
                       bool is_private)
{
    const bytes raw = allocate(len);

    memcpy(raw.data, data, len);
    write_output(args, to == HEX ? hex_line(raw) : raw, is_private);
}

int run_convert(const arguments *args)
{
    const format to = choose("to", args->option[TO], formats, COUNT(formats));
    const bool has_kind = args->option[KIND] != NULL;
    const kind what = has_kind ? choose("kind", args->option[KIND], kinds, COUNT(kinds)) : PRIVATE;
    const gezi_key_kind key_kind = what == PRIVATE ? GEZI_KEY_PRIVATE : GEZI_KEY_PUBLIC;
    const algorithm alg =
        args->option[ALG] != NULL ? find_algorithm(args->option[ALG], WITH_KEYS) : (algorithm){0};
    const char *const name = input_name(args->operands[0]);
    const bytes file = read_file(args->operands[0]);
    gezi_key key;
    gezi_status status = decode(&key, file, has_kind ? key_kind : GEZI_KEY_ANY);
    /* Raw bytes may happen to begin like DER that was cut, but never hold a PEM line. */
    const bool is_bare = what > PUBLIC || status == GEZI_ERR_FILE_NO_KEY ||
                         (status == GEZI_ERR_FILE_TRUNCATED && has_kind &&
                          memmem(file.data, file.len, "-----", 5) == NULL);

    if (is_bare && status != GEZI_ERR_FILE_TOO_LARGE) {
        if (alg.name == NULL || !has_kind) {
            FAIL("%s: not a key in PEM or DER; for raw or hex input, give --alg and --kind", name);
        }
        const bytes raw = raw_or_hex(file, name, &alg, what);

        if (what > PUBLIC) {
            if (to == PEM || to == DER) {
                FAIL("only keys have PEM and DER; use --to raw or --to hex");
            }
            write_bare(args, raw.data, raw.len, to, false);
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
        write_bare(args, key.raw, key.raw_len, to, key.kind == GEZI_KEY_PRIVATE);
    }
    return 0;
}
