/* Eight independent items in eight lanes, or one fixed-base product spread over them. */
#include "arch/avx512/ifma_x8.h"

#include "arch/avx512/ifma_sm2.tmpl.h"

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
#include "arch/curve/formulas_sm2.tmpl.h"

/*
 * Writes out the first count lanes. All three coordinates keep an extra factor 2^260 / 2^256 = 16,
 * which does not change a projective point.
 */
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

GEZI_INLINE const gezi_sm2_affine *comb_row(size_t row)
{
    return &gezi_sm2_comb[row * GEZI_SM2_COLUMNS];
}

/* One entry's words. The last digit has only four bits and a carry. */
GEZI_INLINE word scan_row(size_t row, int8_t wanted)
{
    const size_t columns =
        row + 1 < GEZI_SM2_ROWS ? GEZI_SM2_COLUMNS : 1 << 256 % GEZI_SM2_BASE_WINDOW;
    const word column = subtract(_mm512_abs_epi64(constant((int64_t)wanted)), constant(1));
    const fe_choice odd = _mm512_test_epi64_mask(column, constant(1)),
                    upper = _mm512_test_epi64_mask(column, constant(2));
    const __m512i_u *const entries = (const __m512i_u *)comb_row(row);
    word distance = shift_signed(column, 2), found = {0};

    for (size_t i = 0; i < columns; i += 4) {
        const word of_four = blend(blend(entries[i], entries[i + 1], odd),
                                   blend(entries[i + 2], entries[i + 3], odd), upper);

        found = blend(found, of_four, _mm512_testn_epi64_mask(distance, distance));
        distance = subtract(distance, constant(1));
    }
    return found;
}

/* Each lane sums an eighth of the digits, and then the lanes are joined. */
static void base_alone(gezi_sm2_point *out, const gezi_u256 *scalar, bool is_public)
{
    int8_t digits[GEZI_SM2_ROWS + 7] = {0};
    comb_sum sum;

    signed_windows(digits, 1, scalar, GEZI_SM2_BASE_WINDOW);
    for (size_t first = 0; first < GEZI_SM2_ROWS; first += 8) {
        word w[8];

        GEZI_UNROLL
        for (size_t lane = 0; lane < 8; lane++) {
            const size_t row = first + lane;

            w[lane] = row >= GEZI_SM2_ROWS ? constant(0)
                      : is_public ? _mm512_loadu_si512(&comb_row(row)[gezi_sm2_column(digits[row])])
                                  : scan_row(row, digits[row]);
        }
        transpose(w);
        add_entry(&sum, from_words(&w[0]), from_words(&w[4]), widen(&digits[first]), first == 0);
    }
    point total = comb_total(&sum);
    const point other = {across(total.x, 4), across(total.y, 4), across(total.z, 4)};

    point_add(&total, &other.x, &other.y, &other.z);
    gezi_sm2_x4_sum_of_four(out, (const gezi_sm2_lanes *)&total);
}

/*
 * Gives word i of each lane's entry. Eight entries at a time are transposed, so that each lane can
 * pick its own by a permutation.
 */
GEZI_INLINE void scan_row_for_lanes(word w[8], size_t row, word wanted)
{
    const word column = subtract(_mm512_abs_epi64(wanted), constant(1));

    for (size_t first = 0; first < GEZI_SM2_COLUMNS; first += 8) {
        const fe_choice is_here = _mm512_cmpeq_epi64_mask(column & ~constant(7), constant(first));
        word eight[8];

        GEZI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            eight[i] = _mm512_loadu_si512(&comb_row(row)[first + i]);
        }
        transpose(eight);
        GEZI_UNROLL
        for (size_t i = 0; i < 8; i++) {
            w[i] = _mm512_mask_permutexvar_epi64(w[i], is_here, column, eight[i]);
        }
    }
}

static void base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count, bool is_public)
{
    int8_t digits[GEZI_SM2_ROWS][8];
    comb_sum sum;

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
    for (size_t row = 0; row < GEZI_SM2_ROWS; row++) {
        word w[8] = {0};

        if (is_public) {
            GEZI_UNROLL
            for (size_t lane = 0; lane < 8; lane++) {
                w[lane] = _mm512_loadu_si512(&comb_row(row)[gezi_sm2_column(digits[row][lane])]);
            }
            transpose(w);
        } else {
            scan_row_for_lanes(w, row, widen(digits[row]));
        }
        add_entry(&sum, from_words(&w[0]), from_words(&w[4]), widen(digits[row]), row == 0);
    }
    const point total = comb_total(&sum);

    scatter(out, &total, count);
}

void gezi_sm2_avx512_base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, false);
}

void gezi_sm2_avx512_base_vartime(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, true);
}
