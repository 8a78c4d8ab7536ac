#include "kernels.h"

#include "kernels/exact.h"

/* Three products with factors up to 4096 and 4 reach the bound, as Saber's do. */
static void test_against_schoolbook(int pattern)
{
    uint16_t expected[GEZI_N] = {0};
    gezi_exact a, b, sum;
    gezi_poly16 g;

    for (int term = 0; term < 3; term++) {
        for (int i = 0; i < GEZI_N; i++) {
            a.poly.c[i] = (int16_t)pattern_value(pattern, i, -4096, 4096);
            g.c[i] = (int16_t)pattern_value(pattern % 2 ? pattern : 8, i, -4, 4);
        }
        for (int i = 0; i < GEZI_N * GEZI_N; i++) {
            const int power = i / GEZI_N + i % GEZI_N;

            expected[power % GEZI_N] +=
                (uint16_t)((power < GEZI_N ? 1 : -1) * a.poly.c[i / GEZI_N] * g.c[i % GEZI_N]);
        }
        gezi_exact_ntt(&a, &a.poly);
        gezi_exact_ntt(&b, &g);
        gezi_exact_multiply(&sum, &a, &b, term != 0);
    }
    gezi_exact_inverse(&sum.poly, &sum);
    CHECK(__builtin_memcmp(&sum.poly, expected, sizeof expected) == 0);
}

void test_exact(void)
{
    for (int pattern = 0; GEZI_HAS_EXACT && pattern < PATTERNS; pattern++) {
        test_against_schoolbook(pattern);
    }
}
