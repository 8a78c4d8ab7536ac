/* Eight independent items in eight lanes, or one fixed-base product spread over them. */
#include "arch/avx512/ifma_x8.h"

#include "arch/avx512/ifma_sm2.h"

typedef word digit;

GEZI_INLINE fe_choice is_negative(digit d)
{
    return _mm512_movepi64_mask(d);
}

GEZI_INLINE fe broadcast(gezi_u256 a)
{
    return from_words((word[]){constant(a.limb[0]), constant(a.limb[1]), constant(a.limb[2]),
                               constant(a.limb[3])});
}

#define fe_constant(...) broadcast((gezi_u256)__VA_ARGS__)
#include "curve/formulas_sm2.h"

/* All three coordinates keep the spare factor 16, which leaves the point as it is. */
static void scatter(gezi_sm2_point *out, const point *p, size_t count)
{
    for (size_t lane = 0; lane < count; lane++) {
        out[lane] =
            (gezi_sm2_point){lane_of(&p->x, lane), lane_of(&p->y, lane), lane_of(&p->z, lane)};
    }
}

void gezi_sm2_avx512_multiply(gezi_sm2_point *out, const gezi_u256 *scalars,
                              const gezi_sm2_affine *points, size_t count)
{
    int8_t narrow[POINT_DIGITS][8];
    digit digits[POINT_DIGITS];
    word x[4] = {0}, y[4] = {0};
    point sum;

    for (size_t n = 0; count <= 2 && n < count; n++) {
        gezi_sm2_x4_multiply(&out[n], &scalars[n], &points[n]);
    }
    if (count <= 2) {
        return;
    }
    for (size_t lane = 0; lane < 8; lane++) {
        signed_windows(&narrow[0][lane], 8, &scalars[lane < count ? lane : 0],
                       GEZI_SM2_POINT_WINDOW);
    }
    for (size_t i = 0; i < POINT_DIGITS; i++) {
        digits[i] = widen(narrow[i]);
    }
    gather_words(x, &points->x, 2, count);
    gather_words(y, &points->y, 2, count);
    point_multiply(&sum, from_words(x), from_words(y), digits);
    scatter(out, &sum, count);
}

/* Each lane takes the entry of its own digit from its own row, all read unless it is public. */
static void add_from_rows(point *sum, const gezi_sm2_affine *const rows[8], const int8_t digits[8],
                          bool is_public)
{
    word w[8] = {0}, distances[8];

    GEZI_UNROLL
    for (size_t lane = 0; lane < 8; lane++) {
        distances[lane] = _mm512_abs_epi64(constant((int64_t)digits[lane]));
        if (is_public) {
            w[lane] = _mm512_loadu_si512(&rows[lane][gezi_sm2_column(digits[lane])]);
        }
    }
    for (size_t entry = 0; !is_public && entry < GEZI_SM2_COLUMNS; entry++) {
        GEZI_UNROLL
        for (size_t lane = 0; lane < 8; lane++) {
            w[lane] = blend(w[lane], _mm512_loadu_si512(&rows[lane][entry]),
                            _mm512_cmpeq_epi64_mask(distances[lane], constant(entry + 1)));
        }
    }
    transpose(w);
    add_entry(sum, from_words(&w[0]), from_words(&w[4]), widen(digits));
}

/* Each lane sums an eighth of the digits, and three more additions join the lanes. */
static void base_alone(gezi_sm2_point *out, const gezi_u256 *scalar, bool is_public)
{
    int8_t digits[GEZI_SM2_ROWS + 7] = {0};
    point sum = infinity();

    signed_windows(digits, 1, scalar, GEZI_SM2_BASE_WINDOW);
    for (size_t first = 0; first < GEZI_SM2_ROWS; first += 8) {
        const gezi_sm2_affine *rows[8];

        for (size_t lane = 0; lane < 8; lane++) {
            rows[lane] = &gezi_sm2_comb[(first + lane < GEZI_SM2_ROWS ? first + lane : first) *
                                        GEZI_SM2_COLUMNS];
        }
        add_from_rows(&sum, rows, &digits[first], is_public);
    }
    for (size_t span = 4; span != 0; span /= 2) {
        const point other = {across(sum.x, span), across(sum.y, span), across(sum.z, span)};

        point_add(&sum, &other.x, &other.y, &other.z);
    }
    scatter(out, &sum, 1);
}

static void base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count, bool is_public)
{
    int8_t digits[GEZI_SM2_ROWS][8];
    point sum = infinity();

    for (size_t n = 0; count <= 4 && n < count; n++) {
        base_alone(&out[n], &scalars[n], is_public);
    }
    if (count <= 4) {
        return;
    }
    for (size_t lane = 0; lane < 8; lane++) {
        signed_windows(&digits[0][lane], 8, &scalars[lane < count ? lane : 0],
                       GEZI_SM2_BASE_WINDOW);
    }
    for (size_t i = 0; i < GEZI_SM2_ROWS; i++) {
        const gezi_sm2_affine *const row = &gezi_sm2_comb[i * GEZI_SM2_COLUMNS];

        add_from_rows(&sum, (const gezi_sm2_affine *[]){row, row, row, row, row, row, row, row},
                      digits[i], is_public);
    }
    scatter(out, &sum, count);
}

void gezi_sm2_avx512_base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, false);
}

void gezi_sm2_avx512_base_vartime(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, true);
}
