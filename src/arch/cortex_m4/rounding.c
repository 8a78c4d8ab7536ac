/* The assembly has a function for each of the standard's two roundings, of 16 and 44 steps. */
#include "kernels/rounding.h"

typedef void high_bits(uint8_t *w1, const gezi_poly32 *w);
typedef bool low_bits_fit(gezi_poly32 *w, const gezi_poly16 *small, int32_t bound);
typedef bool make_hint(uint8_t *hint, const gezi_poly32 *r, const gezi_poly32 *z);

high_bits gezi_rounding_m4_high_bits_16, gezi_rounding_m4_high_bits_44;
low_bits_fit gezi_rounding_m4_low_bits_fit_16, gezi_rounding_m4_low_bits_fit_44;
make_hint gezi_rounding_m4_make_hint_16, gezi_rounding_m4_make_hint_44;
gezi_rounding_add_fits gezi_rounding_m4_fits, gezi_rounding_m4_sum_fits;

#define FOR_ROUNDING(name)                                                                         \
    (rounding.steps == 16 ? gezi_rounding_m4_##name##_16 : gezi_rounding_m4_##name##_44)

void gezi_rounding_m4_high_bits(uint8_t *w1, const gezi_poly32 *w, gezi_rounding rounding)
{
    FOR_ROUNDING(high_bits)(w1, w);
}

bool gezi_rounding_m4_add_fits(gezi_poly32 *z, const gezi_poly16 *small, int32_t bound)
{
    return (small != NULL ? gezi_rounding_m4_sum_fits : gezi_rounding_m4_fits)(z, small, bound);
}

bool gezi_rounding_m4_low_bits_fit(gezi_poly32 *w, const gezi_poly16 *small, int32_t bound,
                                   gezi_rounding rounding)
{
    return FOR_ROUNDING(low_bits_fit)(w, small, bound);
}

bool gezi_rounding_m4_make_hint(uint8_t *hint, const gezi_poly32 *r, const gezi_poly32 *z,
                                gezi_rounding rounding)
{
    return FOR_ROUNDING(make_hint)(hint, r, z);
}
