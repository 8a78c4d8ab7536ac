/* The tests of a 16-bit ring. Include its constants, and define CHOSEN(name) and PORTABLE(name). */
#pragma once

#if !defined(CHOSEN) || !defined(PORTABLE) || !defined(RING_Q)
#error "This template lacks a parameter: see the comment above"
#endif

#include "kernels.h"
#include "kernels_encode.tmpl.h"

#include "arch/portable/reduce16.tmpl.h"
#include "base/bits.h"
#include "kernels/ring16.h"

enum { BYTES = GEZI_N / 8 * RING_BITS };

static void test_reduction_everywhere(void)
{
    for (int32_t a = INT16_MIN; a <= INT16_MAX; a++) {
        const int16_t reduced = barrett_reduce((int16_t)a);

        CHECK(residue(reduced) == residue(a) && reduced >= -RING_REDUCED_BOUND &&
              reduced <= RING_REDUCED_BOUND);
        CHECK(canonical((int16_t)a) == residue(a));
        /* The high half only adds to the result, so every low half at both ends covers them all. */
        for (int32_t high = -(32767 - Q / 2 - 1); high < 32767; high += 32767 - Q / 2 - 1) {
            const int32_t wide = high * 65536 + a;
            const int16_t result = montgomery_reduce(wide);

            CHECK(residue(result * 65536) == residue(wide));
            CHECK(result - high <= Q / 2 + 1 && high - result <= Q / 2 + 1);
        }
    }
}

static void test_export_everywhere(void)
{
    uint8_t *const bytes = test_allocate(BYTES);

    /* Every back end of today holds the standard's order, unscaled. */
    for (int32_t first = INT16_MIN; first <= INT16_MAX; first += GEZI_N) {
        gezi_bit_reader reader = {.next = bytes};
        gezi_ntt16 in;

        for (int i = 0; i < GEZI_N; i++) {
            in.opaque[i] = (int16_t)(first + i);
        }
        CHOSEN(export)(bytes, &in);
        for (int i = 0; i < GEZI_N; i++) {
            CHECK((int)gezi_read_bits(&reader, RING_BITS) == residue(first + i));
        }
    }
}

static void test_compression_everywhere(size_t bits)
{
    uint8_t *const bytes = test_allocate(32 * bits);
    gezi_poly16 poly;

    for (int32_t first = 1 - GEZI_COMPRESS_LIMIT; first < GEZI_COMPRESS_LIMIT;
         first += GEZI_N - 1) {
        gezi_bit_reader reader = {.next = bytes};

        for (int i = 0; i < GEZI_N; i++) {
            poly.c[i] = (int16_t)((first + i) % GEZI_COMPRESS_LIMIT);
        }
        CHOSEN(compress)(bytes, &poly, bits);
        for (int i = 0; i < GEZI_N; i++) {
            const int nearest = ((residue(poly.c[i]) << (bits + 1)) + Q) / (2 * Q);

            CHECK((int)gezi_read_bits(&reader, bits) == nearest % (1 << bits));
        }
    }
    /* Each value in many places. */
    for (uint32_t first = 0; first < 1U << bits; first += 1 + first / 16) {
        gezi_bit_writer writer = {.next = bytes};

        for (uint32_t i = 0; i < GEZI_N; i++) {
            gezi_write_bits(&writer, first + i, bits);
        }
        CHOSEN(decompress)(&poly, bytes, bits);
        for (uint32_t i = 0; i < GEZI_N; i++) {
            CHECK(poly.c[i] ==
                  (int)((2 * Q * ((first + i) % (1U << bits)) + (1U << bits)) / (2U << bits)));
        }
    }
}

static uint8_t *packed_pattern(int pattern, int high)
{
    uint8_t *const bytes = test_allocate(BYTES);
    gezi_bit_writer writer = {.next = bytes};

    for (int i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)pattern_value(pattern, i, 0, high), RING_BITS);
    }
    return bytes;
}

static void check_same(const gezi_ntt16 *chosen, const gezi_ntt16 *portable)
{
    uint8_t actual[BYTES], expected[BYTES];

    CHOSEN(export)(actual, chosen);
    PORTABLE(export)(expected, portable);
    CHECK(memcmp(actual, expected, BYTES) == 0);
}

/* In each pair, the chosen back end has the first and portable C the second. */
static void test_products(int a_pattern, int b_pattern, size_t length)
{
    gezi_ntt16 a[2][GEZI_MAX_DOT_LENGTH];
    gezi_factor16 b[2][GEZI_MAX_DOT_LENGTH];
    gezi_element16 x[2];

    for (size_t j = 0; j < length; j++) {
        const uint8_t *const bytes = packed_pattern(a_pattern, (1 << RING_BITS) - 1);

        CHECK(CHOSEN(import)(&a[0][j], bytes) == PORTABLE(import)(&a[1][j], bytes));
        for (int i = 0; i < GEZI_N; i++) {
            x[0].poly.c[i] = x[1].poly.c[i] = (int16_t)pattern_value(b_pattern, i, 1 - Q, Q - 1);
        }
        CHOSEN(ntt)(&x[0]);
        PORTABLE(ntt)(&x[1]);
        check_same(&x[0].ntt, &x[1].ntt);
        CHOSEN(factor)(&b[0][j], &x[0].ntt);
        PORTABLE(factor)(&b[1][j], &x[1].ntt);
    }
    CHOSEN(dot)(&x[0].ntt, b_pattern % 2 ? &x[0].ntt : NULL, a[0], b[0], length);
    PORTABLE(dot)(&x[1].ntt, b_pattern % 2 ? &x[1].ntt : NULL, a[1], b[1], length);
    check_same(&x[0].ntt, &x[1].ntt);
    CHOSEN(inverse)(&x[0]);
    PORTABLE(inverse)(&x[1]);
    for (int i = 0; i < GEZI_N; i++) {
        CHECK(residue(x[0].poly.c[i]) == residue(x[1].poly.c[i]) && x[0].poly.c[i] > -Q &&
              x[0].poly.c[i] < Q);
    }
}

/* With all values equal, every sum of the inverse is as large as it can be. */
static void test_inverse_of_constants(void)
{
    gezi_element16 x = {.poly = {{1}}};
    gezi_factor16 one;
    uint8_t bytes[BYTES];

    CHOSEN(ntt)(&x);
    CHOSEN(factor)(&one, &x.ntt);
    for (int value = 0; value < Q; value += 29) {
        gezi_bit_writer writer = {.next = bytes};

        for (int i = 0; i < GEZI_N; i++) {
            gezi_write_bits(&writer, (uint32_t)value, RING_BITS);
        }
        CHECK(CHOSEN(import)(&x.ntt, bytes));
        CHOSEN(dot)(&x.ntt, NULL, &x.ntt, &one, 1);
        CHOSEN(inverse)(&x);
        for (int i = 0; i < GEZI_N; i++) {
            CHECK(residue(x.poly.c[i]) == (i < 2 - RING_IS_COMPLETE ? value : 0));
        }
    }
}

static void test_against_schoolbook(int pattern)
{
    gezi_poly16 f, g;
    gezi_element16 x, y;
    gezi_factor16 factor;
    uint8_t bytes[BYTES];

    for (int i = 0; i < GEZI_N; i++) {
        x.poly.c[i] = f.c[i] = (int16_t)pattern_value(pattern, i, 1 - Q, Q - 1);
        y.poly.c[i] = g.c[i] = (int16_t)pattern_value(PATTERNS - pattern, i, 1 - Q, Q - 1);
    }
    CHOSEN(ntt)(&x);
    if (pattern % 16 == 0) {
        CHOSEN(export)(bytes, &x.ntt);
        CHECK(CHOSEN(import)(&x.ntt, bytes));
    }
    CHOSEN(ntt)(&y);
    CHOSEN(factor)(&factor, &y.ntt);
    CHOSEN(dot)(&y.ntt, NULL, &x.ntt, &factor, 1);
    CHOSEN(inverse)(&y);
    for (int k = 0; k < GEZI_N; k++) {
        int32_t sum = 0;

        for (int i = 0; i < GEZI_N; i++) {
            sum += (i <= k ? 1 : -1) * f.c[i] * g.c[(k - i + GEZI_N) % GEZI_N] % Q;
        }
        CHECK(residue(y.poly.c[k]) == residue(sum));
    }
}

static void test_modulus_check(void)
{
    uint8_t *const bytes = test_allocate(BYTES);
    gezi_ntt16 out;

    for (int place = 0; place <= GEZI_N; place++) {
        gezi_bit_writer writer = {.next = bytes};

        for (int i = 0; i < GEZI_N; i++) {
            gezi_write_bits(&writer, i == place ? Q : Q - 1, RING_BITS);
        }
        CHECK(CHOSEN(import)(&out, bytes) == (place == GEZI_N));
    }
}

/* Candidates of q - 1 and q in every share, from none rejected to nearly all. */
static void test_uniform(uint32_t rejected_of_64)
{
    gezi_ntt16 *const out[2] = {test_allocate_aligned(sizeof(gezi_ntt16)),
                                test_allocate_aligned(sizeof(gezi_ntt16))};
    uint8_t *const state = test_random_bytes(GEZI_KECCAK_BYTES);

    for (size_t missing = GEZI_N; missing != 0;) {
        gezi_bit_writer writer = {.next = state};

        for (size_t i = 0; i < 8 * GEZI_UNIFORM_BLOCK(RING_BITS) / RING_BITS; i++) {
            const uint32_t margin = test_random() & 1 ? 0 : test_random() % 500;

            gezi_write_bits(&writer,
                            test_random() % 64 < rejected_of_64 ? Q + margin : Q - 1 - margin,
                            RING_BITS);
        }
        const size_t left = CHOSEN(uniform_vartime)(out[0], missing, state);

        missing = PORTABLE(uniform_vartime)(out[1], missing, state);
        CHECK(left == missing);
    }
    check_same(out[0], out[1]);
}

static void test_poly16(size_t eta)
{
    const uint8_t *const bytes = test_random_bytes(64 * eta);
    gezi_bit_reader reader = {.next = bytes};
    gezi_poly16 noise, other, sum, difference;

    for (int i = 0; i < GEZI_N; i++) {
        other.c[i] = (int16_t)pattern_value(10, i, INT16_MIN + 8, INT16_MAX - 8);
    }
    GEZI_KERNEL(poly16, binomial)(&noise, bytes, eta);
    GEZI_KERNEL(poly16, add)(&sum, &other, &noise);
    GEZI_KERNEL(poly16, sub)(&difference, &other, &noise);
    for (int i = 0; i < GEZI_N; i++) {
        int expected = 0;

        for (size_t bit = 0; bit < 2 * eta; bit++) {
            expected += (bit < eta ? 1 : -1) * (int)gezi_read_bits(&reader, 1);
        }
        CHECK(noise.c[i] == expected && sum.c[i] == other.c[i] + expected &&
              difference.c[i] == other.c[i] - expected);
    }
}

static void test_ring16(void)
{
    test_reduction_everywhere();
    test_export_everywhere();
    test_inverse_of_constants();
    test_modulus_check();
    for (size_t bits = 1; bits <= GEZI_MAX_COMPRESSED_BITS; bits++) {
        test_compression_everywhere(bits);
        test_encode(CHOSEN(encode), bits);
    }
    for (int i = 0; i < PATTERNS; i++, test_free_all()) {
        for (size_t length = 1; length <= GEZI_MAX_DOT_LENGTH; length++) {
            test_products(i, i, length);
            test_products(8, i, length);
        }
        test_poly16(i % 7 == 0 ? GEZI_MAX_ETA : (size_t)i % 7);
        test_uniform((uint32_t)i * 63 / (PATTERNS - 1));
        if (i % 8 == 0) {
            test_against_schoolbook(i);
        }
    }
}
