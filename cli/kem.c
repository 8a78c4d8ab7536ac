/* The commands that print a shared secret. */
#include "cli.h"

int run_encaps(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PUBLIC);
    const gezi_kem *const kem = algorithm_of(key, args->operands[0], KEMS).kem;
    const bytes ct = allocate(kem->ct_len);
    const bytes ss = allocate(kem->ss_len);

    /* Whoever passed that stream on as the ciphertext would send the secret with it. */
    if (is_standard_output(args->option[OUTPUT])) {
        FAIL("the secret goes to standard output, so -o must name another file for the ciphertext");
    }
    require(gezi_kem_encaps(kem, ct.data, ct.len, ss.data, ss.len, key.raw, key.raw_len),
            kem->name);
    write_output(args, ct, CIPHERTEXT_OUTPUT);
    print_secret(ss);
    return 0;
}

int run_decaps(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PRIVATE);
    const gezi_kem *const kem = algorithm_of(key, args->operands[0], KEMS).kem;
    const value in = read_value(args->operands[1]);
    const bytes ct = in.raw;
    const bytes ss = allocate(kem->ss_len);

    if (ct.len != kem->ct_len) {
        FAIL("%s: wrong length: %s, but the key is for %s, whose ciphertext has %zu bytes",
             input_name(args->operands[1]), describe(in), kem->name, kem->ct_len);
    }
    require(gezi_kem_decaps(kem, ss.data, ss.len, ct.data, ct.len, key.raw, key.raw_len),
            kem->name);
    print_secret(ss);
    return 0;
}

int run_derive(const arguments *args)
{
    const gezi_key key = read_key(args->operands[0], GEZI_KEY_PRIVATE);
    const gezi_key peer = read_key(args->operands[1], GEZI_KEY_PUBLIC);
    const bytes shared = allocate(GEZI_X25519_BYTES);
    const bool is_sm2 = find_algorithm(key.algorithm, WITH_KEYS).sig == &gezi_sm2;

    if (!is_sm2) {
        algorithm_of(key, args->operands[0], EXCHANGES);
        algorithm_of(peer, args->operands[1], EXCHANGES);
    } else if (find_algorithm(peer.algorithm, WITH_KEYS).sig != &gezi_sm2) {
        FAIL("%s: the key is for %s, not SM2", input_name(args->operands[1]), peer.algorithm);
    }
    require((is_sm2 ? gezi_sm2_ecdh : gezi_x25519)(shared.data, key.raw, peer.raw),
            input_name(args->operands[1]));
    print_secret(shared);
    return 0;
}
