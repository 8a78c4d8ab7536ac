#include "kernels/poly16.h"

_Static_assert(offsetof(gezi_crt16, fraction) == 8, "the assembly reads it there");

/* The assembly has a sampler for each eta that some parameter set uses. Other entries are NULL. */
typedef void sampler(gezi_poly16 *out, const uint8_t *bytes);
extern sampler *const gezi_poly16_m4_binomial_by_eta[GEZI_MAX_ETA + 1];

void gezi_poly16_m4_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta)
{
    if (gezi_poly16_m4_binomial_by_eta[eta] != NULL) {
        gezi_poly16_m4_binomial_by_eta[eta](out, bytes);
    } else {
        gezi_poly16_portable_binomial(out, bytes, eta);
    }
}
