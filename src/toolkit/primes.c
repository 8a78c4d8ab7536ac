/* Primes and roots. Every number here is public. */
#include "toolkit/call.h"
#include "toolkit/montgomery.h"

#include <gezi/modular.h>

/*
 * Miller and Rabin's test. No composite below 2^78 passes it for the first twelve primes (Sorenson
 * and Webster, "Strong pseudoprimes to twelve prime bases").
 */
int gezi_is_prime(uint64_t number)
{
    static const uint8_t bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

    if (number < 3 || number % 2 == 0) {
        return number == 2;
    }
    const odd_modulus m = odd_modulus_of(number);
    const size_t twos = gezi_bit_length((number - 1) & (1 - number)) - 1;

    for (size_t i = 0; i < GEZI_COUNT(bases) && bases[i] < number; i++) {
        uint64_t x = power_vartime(to_montgomery(bases[i], &m), (number - 1) >> twos, &m);
        bool passes = x == m.one;

        for (size_t j = 0; j < twos && !passes; j++, x = product_vartime(x, x, &m)) {
            passes = x == number - m.one;
        }
        if (!passes) {
            return 0;
        }
    }
    return 1;
}

static gezi_status find_primes(uint64_t *primes, size_t count, unsigned bits, size_t n)
{
    size_t found = 0;

    GEZI_TRY(gezi_check_array(primes, count, 3));
    if (!gezi_is_degree(n)) {
        return GEZI_ERR_DEGREE;
    }
    if (bits < 2 || bits > 62) {
        return GEZI_ERR_BITS;
    }
    const int64_t step = 2 * (int64_t)n, lowest = (int64_t)1 << (bits - 1);

    for (int64_t q = 2 * lowest + 1 - step; found < count && q > lowest; q -= step) {
        if (gezi_is_prime((uint64_t)q)) {
            memcpy(&primes[found++], &q, sizeof q);
        }
    }
    return found == count ? GEZI_OK : GEZI_ERR_FEW_PRIMES;
}

gezi_status gezi_ntt_primes(uint64_t *primes, size_t count, unsigned bits, size_t n)
{
    const gezi_status status = find_primes(primes, count, bits, n);

    if (status != GEZI_OK) {
        gezi_clear_output(primes, gezi_array_len(count, 3));
    }
    return status;
}

static uint64_t common_divisor(uint64_t a, uint64_t odd)
{
    while (a != 0) {
        if (a % 2 == 0) {
            a /= 2;
        } else if (a >= odd) {
            a -= odd;
        } else {
            const uint64_t difference = odd - a;

            odd = a;
            a = difference;
        }
    }
    return odd;
}

/* A proper divisor of an odd composite with no tiny one, by Pollard's rho. */
static uint64_t divisor_of(uint64_t composite)
{
    const odd_modulus m = odd_modulus_of(composite);
    uint64_t divisor = composite;

    for (uint64_t c = 1; divisor == composite; c++) {
        uint64_t slow = 2, fast = 2;

        do {
            slow = sum_vartime(product_vartime(slow, slow, &m), c, composite);
            fast = sum_vartime(product_vartime(fast, fast, &m), c, composite);
            fast = sum_vartime(product_vartime(fast, fast, &m), c, composite);
            divisor = common_divisor(slow > fast ? slow - fast : fast - slow, composite);
        } while (divisor == 1);
    }
    return divisor;
}

/* For 1 < number < 2^63, or an even one. */
static uint64_t prime_factor_of(uint64_t number)
{
    for (uint64_t trial = 2; trial < 128; trial++) {
        if (gezi_divide(0, number, trial).remainder == 0) {
            return trial;
        }
    }
    while (!gezi_is_prime(number)) {
        number = divisor_of(number);
    }
    return number;
}

static uint64_t least_generator(const odd_modulus *m)
{
    uint64_t cofactors[64];
    size_t count = 0;

    for (uint64_t rest = m->q - 1; rest > 1; count++) {
        const uint64_t prime = prime_factor_of(rest);

        cofactors[count] = gezi_divide(0, m->q - 1, prime).quotient;
        rest = gezi_divide(0, rest, prime).quotient;
    }
    for (uint64_t candidate = 2;; candidate++) {
        size_t i = 0;

        while (i < count && power_vartime(to_montgomery(candidate, m), cofactors[i], m) != m->one) {
            i++;
        }
        if (i == count) {
            return candidate;
        }
    }
}

gezi_status gezi_root_of_unity(uint64_t *root, uint64_t order, uint64_t q)
{
    gezi_division step = {1, 0};

    if (root == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    *root = 0;
    if (!gezi_is_prime(q)) {
        return GEZI_ERR_NOT_PRIME;
    }
    if (order != q - 1) {
        step = order != 0 && order <= q / 2 ? gezi_divide(0, q - 1, order) : (gezi_division){0, 1};
    }
    if (step.remainder != 0) {
        return GEZI_ERR_NO_ROOT;
    }
    *root = 1;
    if (q != 2) {
        const odd_modulus m = odd_modulus_of(q);
        const uint64_t generator = to_montgomery(least_generator(&m), &m);

        *root = from_montgomery(power_vartime(generator, step.quotient, &m), &m);
    }
    return GEZI_OK;
}

gezi_status gezi_primitive_root(uint64_t *root, uint64_t q)
{
    return gezi_root_of_unity(root, q - 1, q);
}
