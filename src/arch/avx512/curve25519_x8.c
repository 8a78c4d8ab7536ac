/* Eight independent items in eight lanes, or one fixed-base product spread over them. */

#include "arch/avx512/ifma_x8.h"
#include "arch/x86/prefetch.h"

#include "arch/avx512/ifma25519.tmpl.h"
#include "generated/avx512/fe25519_x8.h"

/* Every lane takes its digit's entry of the same row, all of which is read. */
GEZI_INLINE void scan_shared_row(word w[12], const gezi_curve25519_entry row[8], word digits)
{
    EACH_OF (i, 12) {
        w[i] = constant(i == 0 || i == 4);
    }
    for (size_t entry = 0; entry < 8; entry++) {
        const fe_choice chosen = has_magnitude(digits, entry + 1);

        GEZI_UNROLL
        for (size_t i = 0; i < 12; i++) {
            w[i] = blend(w[i], constant(row[entry].part[i / 4].limb[i % 4]), chosen);
        }
    }
}

#define KERNEL(name) gezi_curve25519_x8_##name
#include "arch/x86/curve25519_lanes.tmpl.h"

/* Each lane takes its digit's entry of its own row, all of which is read. */
GEZI_INLINE void scan_own_rows(word w[16], const gezi_curve25519_entry *rows,
                               const int8_t digits[8])
{
    GEZI_UNROLL
    for (size_t lane = 0; lane < 8; lane++) {
        const word digit = constant((int64_t)digits[lane]);
        word head = {1, 0, 0, 0, 1}, tail = {0};

        GEZI_UNROLL
        for (size_t entry = 0; entry < 8; entry++) {
            const gezi_u256 *const part = rows[8 * lane + entry].part;
            const fe_choice chosen = has_magnitude(digit, entry + 1);

            head = blend(head, _mm512_loadu_si512(part), chosen);
            tail =
                blend(tail, _mm512_zextsi256_si512(_mm256_loadu_si256((const __m256i_u *)&part[2])),
                      chosen);
        }
        w[lane] = head;
        w[8 + lane] = tail;
    }
    transpose(&w[0]);
    transpose(&w[8]);
}

/* With 2 x and 2 y, which the addend gives at once, the point is (4 x, 4 y, 4, 4 x y). */
GEZI_INLINE point from_addend(const addend *q)
{
    const fe_loose difference = fe_loosen(q->y_minus_x), sum = fe_loosen(q->y_plus_x);
    const fe_loose x = fe_sub(sum, difference), y = fe_add(sum, difference);
    const fe x_tight = fe_tighten(x), y_tight = fe_tighten(y);

    return (point){fe_add(x, x), fe_add(y, y), fe_loosen(fe_small(4)), fe_mul(x_tight, y_tight)};
}

/* Each lane sums a share of the digits, and each further addition joins half of the lanes. */
void gezi_curve25519_x8_base_alone(gezi_curve25519_point *out, const gezi_u256 *scalar)
{
    const fe two_d = gather(&(gezi_u256)CURVE25519_TWO_D, 0, 1);
    int8_t digits[64];
    point sum;

    signed_nibbles(digits, scalar);
    for (size_t row = 0; row < 64; row += LANES) {
        word w[16];

        scan_own_rows(w, &gezi_curve25519_comb[8 * row], &digits[row]);
        prefetch_rows(gezi_curve25519_comb, sizeof(gezi_curve25519_entry[LANES][8]), 64 / LANES,
                      row / LANES);
        const addend q = signed_addend(w, widen(&digits[row]));

        if (row == 0) {
            sum = from_addend(&q);
        } else {
            point_add(&sum, &q, NULL, true);
        }
    }
    for (size_t span = LANES / 2; span != 0; span /= 2) {
        const addend q = to_addend(&sum, two_d);
        const fe z = across(fe_tighten(sum.z), span);

        point_add(
            &sum,
            &(addend){across(q.y_minus_x, span), across(q.y_plus_x, span), across(q.t_2d, span)},
            &z, span != 1);
    }
    scatter(out, &sum, 1);
}

enum { SUM_STRIDE = sizeof(gezi_curve25519_sum) / sizeof(gezi_u256) };

/* 1 to 8 times each lane's point, and the digits of its scalar. */
typedef struct {
    addend multiples[8];
    fe z[8];
    lane_digits digits;
} lane_term;

static void prepare_term(lane_term *out, const gezi_curve25519_sum *sums, size_t term, size_t count)
{
    const fe two_d = gather(&(gezi_u256)CURVE25519_TWO_D, 0, 1);
    const fe x = gather(&sums->points[term].x, SUM_STRIDE, count);
    const fe y = gather(&sums->points[term].y, SUM_STRIDE, count);
    point sum = {fe_loosen(x), fe_loosen(y), fe_loosen(fe_small(1)), fe_mul(x, y)};

    for (size_t n = 0; n < 8; n++) {
        if (n != 0) {
            point_add(&sum, &out->multiples[0], NULL, true);
        }
        out->multiples[n] = to_addend(&sum, two_d);
        out->z[n] = fe_tighten(sum.z);
    }
    cut_scalars(&out->digits, &sums->scalars[term], SUM_STRIDE, count);
}

static void add_digit(point *sum, const lane_term *term, size_t place, bool with_t)
{
    const word digits = widen(term->digits.of[place]);
    fe z = fe_small(1);
    addend q = {z, z, fe_small(0)};

    for (size_t n = 0; n < 8; n++) {
        const fe_choice chosen = has_magnitude(digits, n + 1);

        q = (addend){fe_select(q.y_minus_x, term->multiples[n].y_minus_x, chosen),
                     fe_select(q.y_plus_x, term->multiples[n].y_plus_x, chosen),
                     fe_select(q.t_2d, term->multiples[n].t_2d, chosen)};
        z = fe_select(z, term->z[n], chosen);
    }
    q = negated_if(q, _mm512_movepi64_mask(digits));
    point_add(sum, &q, &z, with_t);
}

static bool has_digit(const lane_term *term, size_t place)
{
    return gezi_load64((const uint8_t *)term->digits.of[place]) != 0;
}

/* A lane cannot skip its own zeros, so the scalars take fixed windows, and B takes the comb. */
void gezi_curve25519_x8_evaluate_vartime(gezi_curve25519_point *out,
                                         const gezi_curve25519_sum *sums, size_t count)
{
    point sum = identity();
    lane_term terms[2];
    size_t places = 64;

    prepare_term(&terms[0], sums, 0, count);
    prepare_term(&terms[1], sums, 1, count);
    while (places != 0 && !has_digit(&terms[0], places - 1) && !has_digit(&terms[1], places - 1)) {
        places--;
    }
    for (size_t place = places; place-- > 0;) {
        add_digit(&sum, &terms[0], place, true);
        add_digit(&sum, &terms[1], place, place == 0);
        for (size_t n = 0; place != 0 && n < 4; n++) {
            point_double(&sum, n == 3);
        }
    }
    add_base_multiples(&sum, &sums->base_scalar, SUM_STRIDE, count);
    scatter(out, &sum, count);
}
