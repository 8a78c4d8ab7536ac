#include "kernels/exact.h"

typedef void transform(gezi_exact *element);
typedef void product(gezi_exact *out, const gezi_exact *a, const gezi_exact *b);
transform gezi_q33550337_rv_ntt_32, gezi_q33550337_rv_inverse_32, gezi_q33550337_rvv_ntt_32,
    gezi_q33550337_rvv_inverse_32;
product gezi_q33550337_rv_multiply, gezi_q33550337_rv_multiply_add, gezi_q33550337_rvv_multiply,
    gezi_q33550337_rvv_multiply_add;

#define CHOSEN(name)                                                                               \
    (GEZI_CHOSEN == GEZI_RVV ? gezi_q33550337_rvv_##name : gezi_q33550337_rv_##name)

/*
 * The 16-bit and the 32-bit coefficients may share memory, so the conversions go in an order that
 * overwrites nothing unread.
 */
typedef int16_t __attribute__((may_alias)) narrow;
enum { STEP = GEZI_SMALL ? 1 : 8 };

void gezi_exact_ntt(gezi_exact *out, const gezi_poly16 *in)
{
    const narrow *const from = in->c;

    for (size_t end = GEZI_N; end != 0; end -= STEP) {
        int32_t some[STEP];

        EACH_OF (k, STEP) {
            some[k] = from[end - STEP + k];
        }
        EACH_OF (k, STEP) {
            out->opaque[end - STEP + k] = some[k];
        }
    }
    CHOSEN(ntt_32)(out);
}

void gezi_exact_multiply(gezi_exact *out, const gezi_exact *a, const gezi_exact *b, bool adds)
{
    (adds ? CHOSEN(multiply_add) : CHOSEN(multiply))(out, a, b);
}

void gezi_exact_inverse(gezi_poly16 *out, gezi_exact *in)
{
    narrow *const to = out->c;

    CHOSEN(inverse_32)(in);
    for (size_t first = 0; first != GEZI_N; first += STEP) {
        EACH_OF (k, STEP) {
            to[first + k] = (int16_t)in->opaque[first + k];
        }
    }
}
