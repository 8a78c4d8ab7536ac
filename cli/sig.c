/* The sign and verify commands. Both go by way of mu, so that the file is read once. */
#include "cli.h"

#include <string.h>

/* Makes mu from the file, which is the second operand. */
static bytes read_mu(const arguments *args, const gezi_sig *sig, gezi_key pk)
{
    const char *const context = args->option[CONTEXT] != NULL ? args->option[CONTEXT] : "";
    const uint8_t *const ctx = (const uint8_t *)context;
    const size_t ctx_len = strlen(context);
    const gezi_hash *const prehash =
        args->option[PREHASH] != NULL ? find_algorithm(args->option[PREHASH], HASHES).hash : NULL;
    const bytes digest = allocate(prehash != NULL ? gezi_hash_full_len(prehash) : sig->mu_len);
    gezi_hash_stream stream;

    if (ctx_len > sig->max_ctx_len) {
        FAIL("the context has %zu bytes, but %s allows at most %zu", ctx_len, sig->name,
             sig->max_ctx_len);
    }
    require(prehash != NULL ? gezi_hash_init(prehash, &stream)
                            : gezi_sig_mu_init(sig, &stream, ctx, ctx_len, pk.raw, pk.raw_len),
            sig->name);
    if (!hash_file(&stream, args->operands[1])) {
        exit(EXIT_BAD_INPUT);
    }
    require(gezi_hash_final(digest.data, digest.len, &stream), sig->name);
    if (prehash == NULL) {
        return digest;
    }
    const bytes mu = allocate(sig->mu_len);

    require(gezi_sig_mu_prehashed(sig, mu.data, mu.len, prehash, digest.data, digest.len, ctx,
                                  ctx_len, pk.raw, pk.raw_len),
            prehash->name);
    return mu;
}

int run_sign(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PRIVATE);
    const gezi_sig *const sig = algorithm_of(key, args->operands[0], SIGNATURES).sig;
    const bytes signature = allocate(sig->signature_len);
    const bytes coins = args->option[DETERMINISTIC] != NULL ? allocate(sig->coins_len) : (bytes){0};

    check_output(args, false); /* before a pipe has been used up */
    const bytes mu = read_mu(args, sig, public_half(key));

    require(gezi_sig_sign_mu(sig, signature.data, signature.len, mu.data, mu.len, key.raw,
                             key.raw_len, coins.data, coins.len),
            input_name(args->operands[0]));
    write_output(args, signature, false);
    return 0;
}

int run_verify(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PUBLIC);
    const gezi_sig *const sig = algorithm_of(key, args->operands[0], SIGNATURES).sig;
    const char *const name = input_name(args->operands[2]);
    const bytes signature = read_file(args->operands[2]);

    if (signature.len != sig->signature_len) {
        report("%s: wrong length: %s%zu bytes, but the key is for %s, whose signature has %zu",
               name, signature.len > GEZI_KEY_FILE_LIMIT ? "at least " : "", signature.len,
               sig->name, sig->signature_len);
        return EXIT_CHECK_FAILED;
    }
    const bytes mu = read_mu(args, sig, key);
    const gezi_status status = gezi_sig_verify_mu(sig, signature.data, signature.len, mu.data,
                                                  mu.len, key.raw, key.raw_len);

    if (status == GEZI_ERR_SIGNATURE) {
        report("%s: the signature is not valid for this file, key, --context and --prehash", name);
        return EXIT_CHECK_FAILED;
    }
    require(status, name);
    puts("The signature is valid.");
    return 0;
}
