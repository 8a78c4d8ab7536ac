/* ML-DSA's kernels over all of Z_q, against the algorithms of FIPS 204 as they are printed. */
#include "kernels.h"

#include "base/bits.h"
#include "kernels/rounding.h"

#define CHOSEN(name) GEZI_KERNEL(rounding, name)

/* Whether to keep to the edges. The plain builds cover every value. */
#ifdef GEZI_SANITIZED
#define SAMPLES true
#else
#define SAMPLES test_is_emulated
#endif

enum { Q = RING32_Q, BETA = 196 };

static int32_t residue(int32_t a)
{
    return (a % Q + Q) % Q;
}

static int32_t centred(int32_t a, int32_t modulus)
{
    return a % modulus > modulus / 2 ? a % modulus - modulus : a % modulus;
}

static int32_t decompose(int32_t *r0, int32_t r, int32_t gamma2)
{
    *r0 = centred(r, 2 * gamma2);
    if (r - *r0 == Q - 1) {
        *r0 -= 1;
        return 0;
    }
    return (r - *r0) / (2 * gamma2);
}

/* A value as the inverse NTT modulo 3329 may leave it. */
static int16_t disguised(int32_t small)
{
    return (int16_t)(test_random() & 1 || small == 0
                         ? small
                         : small + (small < 0 ? GEZI_SMALL_Q : -GEZI_SMALL_Q));
}

static void test_power2round(const gezi_poly32 *t)
{
    uint8_t t1[32 * GEZI_T1_BITS], t0[32 * GEZI_DROPPED_BITS];
    gezi_bit_reader high = {.next = t1}, low = {.next = t0};
    gezi_poly32 w;
    gezi_poly16 s;

    for (int i = 0; i < GEZI_N; i++) {
        s.c[i] = (int16_t)pattern_value(PATTERNS, i, -4, 4);
        w.c[i] = residue(t->c[i] - s.c[i]);
    }
    CHOSEN(power2round)(t1, t0, &w, &s);
    for (int i = 0; i < GEZI_N; i++) {
        const int32_t r0 = centred(t->c[i], 8192);

        CHECK((int32_t)gezi_read_bits(&high, GEZI_T1_BITS) == (t->c[i] - r0) / 8192);
        CHECK((int32_t)gezi_read_bits(&low, GEZI_DROPPED_BITS) == 4096 - r0);
    }
}

static void test_decomposition(const gezi_poly32 *r, gezi_rounding rounding)
{
    const int32_t gamma2 = rounding.gamma2;
    uint8_t w1[32 * 6], hint[32];
    gezi_bit_reader highs = {.next = w1}, hints = {.next = hint};
    gezi_poly32 w, z;
    gezi_poly16 small;
    int32_t largest = 0;

    for (int i = 0; i < GEZI_N; i++) {
        const int32_t difference = pattern_value(PATTERNS, i, -1024, 1024);

        small.c[i] = disguised(difference);
        w.c[i] = residue(r->c[i] + difference);
        z.c[i] = residue(pattern_value(i % 2 ? 10 : PATTERNS, i, 1 - gamma2, gamma2 - 1));
    }
    CHOSEN(high_bits)(w1, r, rounding);
    CHECK(CHOSEN(make_hint)(hint, r, &z, rounding));
    for (int i = 0; i < GEZI_N; i++) {
        int32_t r0, ours, unused;
        const int32_t r1 = decompose(&r0, r->c[i], gamma2);

        CHECK(gezi_decompose(&ours, r->c[i], rounding) == r1 && ours == r0);
        CHECK((int32_t)gezi_read_bits(&highs, rounding.bits) == r1);
        CHECK(gezi_read_bits(&hints, 1) ==
              (decompose(&unused, (r->c[i] + z.c[i]) % Q, gamma2) != r1));
        largest = r0 > largest ? r0 : -r0 > largest ? -r0 : largest;
    }
    gezi_poly32 copy = w;

    CHECK(CHOSEN(low_bits_fit)(&w, &small, largest + 1, rounding) && memcmp(&w, r, sizeof w) == 0);
    CHECK(!CHOSEN(low_bits_fit)(&copy, &small, largest, rounding));
}

/* One value at or just inside a bound, in a given place. */
static void test_bounds(int place, int32_t sign, int32_t slack, gezi_rounding rounding)
{
    const int32_t bound = (1 << 19) - BETA;
    gezi_poly32 z = {0}, zero = {0};
    gezi_poly16 small = {0};
    uint8_t hint[32];

    z.c[place] = sign * (bound - slack - BETA);
    small.c[place] = disguised(sign * BETA);
    CHECK(CHOSEN(add_fits)(&z, &small, bound) == (slack > 0) &&
          z.c[place] == sign * (bound - slack));
    CHECK(CHOSEN(add_fits)(&z, NULL, bound) == (slack > 0));
    z.c[place] = residue(sign * (rounding.gamma2 - slack));
    CHECK(CHOSEN(make_hint)(hint, &zero, &z, rounding) == (slack > 0));
}

static void test_bounded(int16_t eta, int pattern)
{
    gezi_bounded *const out = test_allocate_aligned(sizeof *out);
    int16_t expected[GEZI_N];
    size_t count = 0;

    out->eta = eta;
    for (size_t missing = GEZI_N; missing != 0;) {
        uint8_t *const state = test_random_bytes(GEZI_KECCAK_BYTES);

        for (int i = 0; i < 2 * GEZI_SHAKE256_RATE; i++) {
            /* Some patterns reject nothing, and some nearly all. */
            state[i / 2] = pattern == 0                 ? state[i / 2] & 0x77
                           : pattern == 1 && i % 32 > 1 ? 0xFF
                                                        : state[i / 2];
            const int nibble = state[i / 2] >> (i % 2 * 4) & 15;

            if (count < GEZI_N && nibble < (eta == 2 ? 15 : 9)) {
                expected[count++] = (int16_t)(eta == 2 ? nibble % 5 : nibble);
            }
        }
        missing = CHOSEN(bounded)(out, missing, state);
        CHECK(missing == GEZI_N - count);
    }
    CHECK(memcmp(&out->fields, expected, sizeof expected) == 0 && out->eta == eta);
}

void test_rounding(void)
{
    const gezi_rounding roundings[] = {GEZI_ROUNDING_IN(16, 4), GEZI_ROUNDING_IN(44, 6)};

    for (int32_t first = 0; first < Q; first += GEZI_N) {
        const bool near_edge = (first + GEZI_N) % roundings[0].gamma2 < 2 * GEZI_N ||
                               (first + GEZI_N) % roundings[1].gamma2 < 2 * GEZI_N;
        gezi_poly32 r;

        if (SAMPLES && !near_edge) {
            continue;
        }
        for (int i = 0; i < GEZI_N; i++) {
            r.c[i] = (first + i) % Q;
        }
        test_power2round(&r);
        test_decomposition(&r, roundings[0]);
        test_decomposition(&r, roundings[1]);
    }
    for (int i = 0; i < 4 * GEZI_N; i++) {
        test_bounds(i / 4, i & 1 ? 1 : -1, i >> 1 & 1, roundings[i / 4 % 2]);
    }
    for (int i = 0; i < PATTERNS; i++) {
        test_bounded(i % 2 ? 2 : 4, i / 2);
    }
}
