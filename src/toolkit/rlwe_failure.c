/*
 * A bound on the failures of gezi/rlwe.h. A coefficient's noise N is a sum of 2n products and one
 * more sample, all independent and sub-Gaussian with variance v. So for 0 < t < 1 / v,
 * E exp(tN) <= exp(t^2 v / 2) (1 - t^2 v^2)^-n, and Chernoff's bound follows.
 */
#include "toolkit/call.h"

#include <gezi/rlwe.h>

/* log2(x) for x > 0. Each squaring gives one more bit. This avoids linking the C math library. */
static double log2_of(double x)
{
    double logarithm = 0, bit = 1;

    while (x < 1) {
        x *= 2;
        logarithm -= 1;
    }
    for (int i = 0; i < 52; i++) {
        x *= x;
        bit *= 0.5;
        if (x >= 2) {
            x *= 0.5;
            logarithm += bit;
        }
    }
    return logarithm;
}

gezi_status gezi_rlwe_log2_failure(double *log2_failure, size_t n, uint64_t q, double sigma)
{
    if (log2_failure == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    *log2_failure = 0;
    if (!gezi_is_degree(n) || !gezi_is_modulus(q)) {
        return gezi_is_degree(n) ? GEZI_ERR_MODULUS : GEZI_ERR_DEGREE;
    }
    if (!(sigma >= 0.5 && sigma <= 0x1p20)) {
        return GEZI_ERR_NOISE;
    }
    const double threshold = (double)(int64_t)(q >> 2), v = sigma * sigma,
                 degree = (double)(int32_t)n;
    const double log2_e = 1.4426950408889634;
    double t = 0, step = 4;

    /* The largest t at which the bound still falls, short of where 1 - t^2 v^2 loses its digits. */
    for (int i = 0; i < 128; i++) {
        const double u = (t + step) * v;

        if (u < 1 - 0x1p-30 && (threshold - u) * (1 - u * u) > 2 * degree * u * v) {
            t += step;
        }
        step *= 0.5;
    }
    /* For either sign of any of n coefficients. */
    const double bound = (double)(int32_t)gezi_log2(2 * n) +
                         log2_e * t * (0.5 * t * v - threshold) -
                         degree * log2_of(1 - t * v * t * v);

    *log2_failure = bound < 0 ? bound : 0;
    return GEZI_OK;
}
