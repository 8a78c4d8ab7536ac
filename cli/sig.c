/* The sign and verify commands. */
#include "cli.h"

#include <string.h>
#include <sys/stat.h>

/* What a scheme is given: mu if it has that, and otherwise a message and a context. */
typedef struct {
    const gezi_sig *sig;
    bytes data;
    const uint8_t *ctx;
    size_t ctx_len;
} signed_input;

static bytes finish_file(gezi_hash_stream *stream, const char *path, size_t len)
{
    const bytes digest = allocate(len);

    if (!hash_file(stream, path)) {
        exit(EXIT_BAD_INPUT);
    }
    require(gezi_hash_final(digest.data, digest.len, stream), input_name(path));
    return digest;
}

/* Reads the file, which is the second operand, once. */
static signed_input read_input(const arguments *args, const gezi_sig *sig, gezi_key pk)
{
    const char *const path = args->operands[1];
    const char *const context = args->option[CONTEXT] != NULL ? args->option[CONTEXT] : "";
    signed_input in = {.sig = sig, .ctx = (const uint8_t *)context, .ctx_len = strlen(context)};
    gezi_hash_stream stream;

    if (in.ctx_len > sig->max_ctx_len) {
        FAIL("the context has %zu bytes, but %s allows at most %zu", in.ctx_len, sig->name,
             sig->max_ctx_len);
    }
    if (args->option[PREHASH] == NULL && sig->mu_len == 0) {
        /* Ed25519 reads it twice, and a file that changed in between would give the key away. */
        in.data = read_whole_file(path);
        return in;
    }
    if (args->option[PREHASH] == NULL) {
        require(sig == &gezi_sm2 && args->option[CONTEXT] != NULL
                    ? gezi_sm2_mu_init(&stream, in.ctx, in.ctx_len, pk.raw)
                    : gezi_sig_mu_init(sig, &stream, in.ctx, in.ctx_len, pk.raw, pk.raw_len),
                sig->name);
        in.data = finish_file(&stream, path, sig->mu_len);
        return in;
    }
    const gezi_hash *const prehash = find_algorithm(args->option[PREHASH], HASHES).hash;

    if (sig == &gezi_sm2) {
        FAIL("SM2 has no pre-hash variant; it reads a file of any size as it is");
    }
    if (sig == &gezi_ed25519 && prehash != &gezi_sha512) {
        FAIL("the only pre-hash of Ed25519 is SHA-512");
    }
    require(gezi_hash_init(prehash, &stream), prehash->name);
    const bytes digest = finish_file(&stream, path, gezi_hash_full_len(prehash));

    if (sig == &gezi_ed25519) {
        return (signed_input){&gezi_ed25519ph, digest, in.ctx, in.ctx_len};
    }
    in.data = allocate(sig->mu_len);
    require(gezi_sig_mu_prehashed(sig, in.data.data, in.data.len, prehash, digest.data, digest.len,
                                  in.ctx, in.ctx_len, pk.raw, pk.raw_len),
            prehash->name);
    return in;
}

/* Verification takes any hash, so that signatures which exist stay valid. */
static void refuse_weak_prehash(const arguments *args, const gezi_sig *sig)
{
    char sufficient[256] = "";
    const gezi_hash *hash;

    if (args->option[PREHASH] == NULL) {
        return;
    }
    for (size_t i = 0; (hash = gezi_hash_at(i)) != NULL; i++) {
        const size_t used = strlen(sufficient);

        if (gezi_sig_prehash_suffices(sig, hash)) {
            (void)snprintf(sufficient + used, sizeof sufficient - used, "%s%s",
                           used != 0 ? ", " : "", hash->name);
        }
    }
    hash = find_algorithm(args->option[PREHASH], HASHES).hash;
    if (sufficient[0] != '\0' && !gezi_sig_prehash_suffices(sig, hash)) {
        FAIL("%s is too weak a pre-hash for %s, or none of its standard; use one of %s", hash->name,
             sig->name, sufficient);
    }
}

int run_sign(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PRIVATE);
    const gezi_sig *const sig = algorithm_of(key, args->operands[0], SIGNATURES).sig;
    const bytes out = allocate(sig->signature_len);
    const bytes coins = args->option[DETERMINISTIC] != NULL ? allocate(sig->coins_len) : (bytes){0};

    /* These come before a pipe has been used up. */
    refuse_weak_prehash(args, sig);
    check_output(args, SIGNATURE_OUTPUT);
    const signed_input in = read_input(args, sig, public_half(key));

    require(sig->mu_len != 0 ? gezi_sig_sign_mu(sig, out.data, out.len, in.data.data, in.data.len,
                                                key.raw, key.raw_len, coins.data, coins.len)
                             : gezi_sig_sign(in.sig, out.data, out.len, in.data.data, in.data.len,
                                             in.ctx, in.ctx_len, key.raw, key.raw_len),
            input_name(args->operands[0]));
    write_output(args, sig == &gezi_sm2 ? sm2_der_signature(out) : out, SIGNATURE_OUTPUT);
    return 0;
}

/* Libraries differ in the ID that they use when given none. A pipe cannot be read again. */
static const char *sm2_id_hint(const arguments *args, gezi_key key, bytes signature)
{
    static const char *const ids[] = {"", NULL};
    static const char *const hints[] = {"; it is valid for the empty ID, which is --context ''",
                                        "; it is valid for the customary ID, without --context"};
    arguments other = *args;
    struct stat facts;

    if (strcmp(args->operands[1], "-") == 0 || stat(args->operands[1], &facts) != 0 ||
        !S_ISREG(facts.st_mode)) {
        return "; signers differ in their ID, so try with --context '' and without it";
    }
    for (size_t i = 0; i < COUNT(ids); i++) {
        other.option[CONTEXT] = ids[i];
        const bytes e = read_input(&other, &gezi_sm2, key).data;

        if (gezi_sig_verify_mu(&gezi_sm2, signature.data, signature.len, e.data, e.len, key.raw,
                               key.raw_len) == GEZI_OK) {
            return hints[i];
        }
    }
    return "";
}

/* False after a report. */
static bool read_signature(bytes *raw, const char *path, const gezi_sig *sig)
{
    const value in = read_value(path);

    if (in.raw.len != sig->signature_len) {
        report("%s: wrong length: %s, but the key is for %s, whose signature has %zu bytes",
               input_name(path), describe(in), sig->name, sig->signature_len);
    }
    *raw = in.raw;
    return in.raw.len == sig->signature_len;
}

int run_verify(const arguments *args)
{
    const bytes key_file = read_file(args->operands[0]);
    const gezi_key key = key_in_file(key_file, args->operands[0], GEZI_KEY_PUBLIC);
    const gezi_sig *const sig = algorithm_of(key, args->operands[0], SIGNATURES).sig;
    const char *const name = input_name(args->operands[2]);
    bytes signature;

    if (sig == &gezi_sm2 ? !read_sm2_signature(&signature, args->operands[2])
                         : !read_signature(&signature, args->operands[2], sig)) {
        return EXIT_CHECK_FAILED;
    }
    const signed_input in = read_input(args, sig, key);
    const gezi_status status =
        sig->mu_len != 0 ? gezi_sig_verify_mu(sig, signature.data, signature.len, in.data.data,
                                              in.data.len, key.raw, key.raw_len)
                         : gezi_sig_verify(in.sig, signature.data, signature.len, in.data.data,
                                           in.data.len, in.ctx, in.ctx_len, key.raw, key.raw_len);

    if (status == GEZI_ERR_SIGNATURE) {
        report("%s: the signature is not valid for this file, key, --context and --prehash%s", name,
               sig == &gezi_sm2 ? sm2_id_hint(args, key, signature) : "");
        return EXIT_CHECK_FAILED;
    }
    require(status, name);
    puts("The signature is valid.");
    const bytes decoded = decode_value(key_file).raw;

    if (gezi_key_file_has_certificate(decoded.data, decoded.len)) {
        puts("Only the signature was checked, not the certificate's issuer, dates, names or uses.");
    }
    return 0;
}
