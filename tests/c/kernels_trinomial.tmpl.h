/*
 * The tests of a trinomial ring. Include its constants, and define CHOSEN(name) and PORTABLE(name);
 * and HOLDS_KEYS if it has those kernels.
 */
#pragma once

#if !defined(CHOSEN) || !defined(PORTABLE) || !defined(HOLDS_KEYS) || !defined(RING_Q)
#error "This template lacks a parameter: see the comment above"
#endif

#include "kernels_encode.tmpl.h"

#include "kernels/trinomial.h"

/* The chosen back end has the first, and portable C the second. */
typedef gezi_element16 both[2][GEZI_MAX_PARTS];

#define ON_BOTH(kernel, x, ...)                                                                    \
    CHOSEN(kernel)((x)[0], __VA_ARGS__), PORTABLE(kernel)((x)[1], __VA_ARGS__)

static void transform_pattern(both x, int pattern, size_t parts)
{
    for (int i = 0; i < GEZI_N * (int)parts; i++) {
        x[0][i / GEZI_N].poly.c[i % GEZI_N] = x[1][i / GEZI_N].poly.c[i % GEZI_N] =
            (int16_t)pattern_value(pattern, i, 1 - Q, Q - 1);
    }
    ON_BOTH(ntt, x, parts);
}

static void check_product(both x, both y, size_t parts)
{
    CHOSEN(multiply)(x[0], y[0], parts);
    PORTABLE(multiply)(x[1], y[1], parts);
    ON_BOTH(inverse, x, parts);
    for (size_t i = 0; i < GEZI_N * parts; i++) {
        const int actual = x[0][i / GEZI_N].poly.c[i % GEZI_N];

        CHECK(residue(actual) == residue(x[1][i / GEZI_N].poly.c[i % GEZI_N]) && actual > -Q &&
              actual < Q);
    }
}

#if HOLDS_KEYS

static void test_keys(int pattern, size_t parts)
{
    const size_t len = parts * GEZI_N / 8 * RING_BITS;
    uint8_t *const bytes = test_allocate(len), *const expected = test_allocate(len);
    gezi_bit_writer writer = {.next = bytes};
    both x, y;

    for (int i = 0; i < GEZI_N * (int)parts; i++) {
        gezi_write_bits(&writer, (uint32_t)pattern_value(pattern, i, 1, Q - pattern % 2),
                        RING_BITS);
    }
    const bool is_reduced = PORTABLE(import)(y[1], bytes, parts);

    CHECK(CHOSEN(import)(y[0], bytes, parts) == is_reduced);
    transform_pattern(x, pattern, parts);
    check_product(x, y, parts);
    transform_pattern(x, pattern, parts);
    CHECK(CHOSEN(multiply_packed)(x[0], bytes, parts) == is_reduced);
    PORTABLE(multiply)(x[1], y[1], parts);
    transform_pattern(y, pattern, parts);
    const bool has_inverse = PORTABLE(invert)(y[1], parts);

    CHECK(CHOSEN(invert)(y[0], parts) == has_inverse);
    for (size_t n = 0; n <= has_inverse; n++) {
        CHOSEN(export)(bytes, (n == 0 ? x : y)[0], parts);
        PORTABLE(export)(expected, (n == 0 ? x : y)[1], parts);
        CHECK(memcmp(bytes, expected, len) == 0);
    }
    if (pattern < 2) {
        test_encode(CHOSEN(encode), 10 + (size_t)pattern);
    }
}

#endif

static void test_trinomial(void)
{
    for (size_t parts = 2; parts <= GEZI_MAX_PARTS; parts++) {
        for (int i = 0; (RING_PARTS >> parts & 1) != 0 && i < PATTERNS; i++, test_free_all()) {
            both x, y;

            transform_pattern(x, i, parts);
            transform_pattern(y, i % 2 == 0 ? i : PATTERNS - i, parts);
            check_product(x, y, parts);
#if HOLDS_KEYS
            test_keys(i, parts);
#endif
        }
    }
}
