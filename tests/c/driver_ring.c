#include "driver.h"

#include "base/bytes.h"
#include "base/name.h"
#include "toolkit/gaussian.h"

static uint64_t wide_of(field value)
{
    CHECK(value.len == 8);
    return gezi_load64(value.data);
}

static double real_of(field value)
{
    const uint64_t bits = wide_of(value);
    double real;

    return *(double *)memcpy(&real, &bits, sizeof real);
}

#define IS(name) gezi_same_name(text_of(in[0]), name)

/* Request: an operation and its numbers. */
void number_theory(const field *in, size_t count)
{
    const uint64_t a = wide_of(in[1]), b = wide_of(in[count - 1]);
    uint64_t out[8] = {1, 1, 1, 1, 1, 1, 1, 1};

    if (IS("is_prime")) {
        out[0] = (uint64_t)gezi_is_prime(a);
    }
    reply_status(IS("primes")      ? gezi_ntt_primes(out, 8, (unsigned)a, (size_t)b)
                 : IS("generator") ? gezi_primitive_root(out, a)
                 : IS("root")      ? gezi_root_of_unity(out, a, b)
                                   : GEZI_OK);
    reply(turned((field){(uint8_t *)out, IS("primes") ? sizeof out : sizeof *out}, 8));
}

/* Request: an operation, q, a number, the output's length and one or two arrays. */
void modular_arrays(const field *in, size_t count)
{
    const uint64_t number = wide_of(in[2]);
    const unsigned bits = (unsigned)number;
    const field out = output_field(number_of(in[3])), a = in[4], b = in[count - 1];
    gezi_mod mod;

    MUST(gezi_mod_init(&mod, wide_of(in[1])));
    const size_t words = (IS("lift") || IS("pack") ? a.len : out.len) / mod.word_len;

    for (size_t i = 4; i < count && !IS("unpack"); i++) {
        turned(in[i], IS("reduce") ? a.len / words : mod.word_len);
    }
    reply_status(
        IS("reduce")       ? gezi_mod_reduce(&mod, out.data, a.data, words, (gezi_integers)number)
        : IS("lift")       ? gezi_mod_lift(&mod, (void *)out.data, a.data, words, (int64_t)number)
        : IS("add")        ? gezi_mod_add(&mod, out.data, a.data, b.data, words)
        : IS("sub")        ? gezi_mod_sub(&mod, out.data, a.data, b.data, words)
        : IS("mul")        ? gezi_mod_mul(&mod, out.data, a.data, b.data, words)
        : IS("scale")      ? gezi_mod_scale(&mod, out.data, a.data, words, number)
        : IS("compress")   ? gezi_mod_compress(&mod, out.data, a.data, words, bits)
        : IS("decompress") ? gezi_mod_decompress(&mod, out.data, a.data, words, bits)
        : IS("pack")       ? gezi_mod_pack(&mod, BUFFER(out), a.data, words, bits)
                           : gezi_mod_unpack(&mod, out.data, words, BUFFER(a), bits));
    reply(turned(out, IS("pack") ? 1 : IS("lift") ? 8 : mod.word_len));
}

static gezi_status on_elements(const field *in, const gezi_ring *ring, void *out, field a, field b)
{
    const size_t len = ring->n * ring->mod.word_len, count = a.len / len;
    const size_t columns = IS("matvec") ? b.len / len : 1;
    const field work = output_field(gezi_ring_work_len(ring, columns));

    return IS("mul")           ? gezi_ring_mul(ring, out, a.data, b.data, count, BUFFER(work))
           : IS("pointwise")   ? gezi_ring_pointwise(ring, out, a.data, b.data, count, BUFFER(work))
           : IS("ntt")         ? gezi_ring_ntt(ring, out, a.data, count, BUFFER(work))
           : IS("inverse_ntt") ? gezi_ring_inverse_ntt(ring, out, a.data, count, BUFFER(work))
           : IS("invert")      ? gezi_ring_invert(ring, out, a.data, count, BUFFER(work))
                          : gezi_ring_matvec(ring, out, a.data, b.data, count / columns, columns,
                                             BUFFER(work));
}

/*
 * Request: an operation, n, q and one or two arrays. The operation then runs again with its last
 * input as the output, and must give the same result.
 */
void ring_elements(const field *in, size_t count)
{
    const field a = in[3], b = in[count - 1];
    gezi_ring *ring;

    MUST(gezi_ring_create(&ring, number_of(in[1]), wide_of(in[2])));
    for (size_t i = 3; i < count; i++) {
        turned(in[i], ring->mod.word_len);
    }
    const size_t columns = IS("matvec") ? b.len / ring->n / ring->mod.word_len : 1;
    const field out = output_field(a.len / columns);
    const gezi_status status = on_elements(in, ring, out.data, a, b);

    if (out.len <= b.len) {
        CHECK(on_elements(in, ring, b.data, a, b) == status && memcmp(b.data, BUFFER(out)) == 0);
    }
    reply_status(status);
    reply(turned(out, ring->mod.word_len));
    gezi_ring_free(ring);
}

static gezi_gaussian *gaussian_of(field sigma, bool walks)
{
    gezi_gaussian *gaussian;

    MUST(gezi_gaussian_create(&gaussian, real_of(sigma),
                              walks ? GEZI_GAUSSIAN_KNUTH_YAO : GEZI_GAUSSIAN_TABLE));
    return gaussian;
}

/* Request: a seed and then, for each call, a distribution, its parameter and a count. */
void sample_script(const field *in, size_t count)
{
    gezi_sampler sampler;

    reply_status(gezi_sampler_init_derand(&sampler, BUFFER(*in)));
    for (in++; count > 1; count -= 3, in += 3) {
        const size_t len = number_of(in[2]);
        int64_t *const out = test_allocate_aligned(len * sizeof *out);
        gezi_gaussian *const gaussian =
            IS("table") || IS("knuth-yao") ? gaussian_of(in[1], !IS("table")) : NULL;

        MUST(IS("uniform")    ? gezi_sample_uniform(out, len, wide_of(in[1]), &sampler)
             : IS("ternary")  ? gezi_sample_ternary(out, len, &sampler)
             : IS("binomial") ? gezi_sample_binomial(out, len, (unsigned)wide_of(in[1]), &sampler)
                              : gezi_sample_gaussian(out, len, gaussian, &sampler));
        reply(turned((field){(uint8_t *)out, len * sizeof *out}, 8));
        gezi_gaussian_free(gaussian);
    }
}

/*
 * Request: sigma, and the random words to sample from. Reply: both limbs of the probabilities, and
 * the samples of each kernel.
 */
void gaussian_kernels(const field *in, size_t count)
{
    gezi_gaussian *const gaussian = gaussian_of(in[0], false);
    const gezi_gaussian_table *const table = &gaussian->table;
    const size_t len = in[1].len / 8 / GEZI_GAUSSIAN_GROUP_WORDS * GEZI_GAUSSIAN_GROUP;
    const uint64_t *const words =
        memcpy(test_allocate_aligned(in[1].len), turned(in[1], 8).data, in[1].len);
    int64_t *const out = test_allocate_aligned(len * sizeof *out);

    CHECK(count == 2);
    reply_status(GEZI_OK);
    for (size_t i = 0; i < 2; i++) {
        const field masses = output_field(8 * table->rows);

        memcpy(masses.data, table->masses[i], masses.len);
        reply(turned(masses, 8));
    }
    for (size_t i = 0; i < 2; i++) {
        (i == 0 ? GEZI_KERNEL(gaussian, search) : GEZI_KERNEL(gaussian, walk))(out, words, len,
                                                                               table);
        reply(turned((field){(uint8_t *)out, len * sizeof *out}, 8));
    }
    gezi_gaussian_free(gaussian);
}

/*
 * Request: n, q, sigma, a seed and a message. Reply: both keys, the ciphertext and its decryption.
 */
void rlwe_exchange(const field *in, size_t count)
{
    gezi_rlwe *rlwe;
    gezi_sampler sampler;

    CHECK(count == 5);
    MUST(gezi_rlwe_create(&rlwe, number_of(in[0]), wide_of(in[1]), real_of(in[2]), -20));
    MUST(gezi_sampler_init_derand(&sampler, BUFFER(in[3])));
    const field work = output_field(rlwe->work_len);
    const field out[] = {output_field(rlwe->pk_len), output_field(rlwe->sk_len),
                         output_field(gezi_rlwe_ciphertext_len(rlwe, in[4].len)),
                         output_field(in[4].len)};

    MUST(gezi_rlwe_keygen(rlwe, BUFFER(out[0]), BUFFER(out[1]), &sampler, BUFFER(work)));
    MUST(gezi_rlwe_encrypt(rlwe, BUFFER(out[2]), BUFFER(in[4]), BUFFER(out[0]), &sampler,
                           BUFFER(work)));
    reply_status(
        gezi_rlwe_decrypt(rlwe, BUFFER(out[3]), BUFFER(out[2]), BUFFER(out[1]), BUFFER(work)));
    for (size_t i = 0; i < GEZI_COUNT(out); i++) {
        reply(out[i]);
    }
    gezi_rlwe_free(rlwe);
}
