/* The driver's call for SM2's field assembly. Elsewhere it runs the portable field. */
#include "driver.h"

#include "kernels/sm2.h"

#if GEZI_X86_BACKENDS
#include "arch/avx2/field_sm2_adx.h"
#elif GEZI_AARCH64
#include "arch/aarch64/field_sm2.h"
#elif GEZI_CORTEX_M4
#define FIELD(name) gezi_field_sm2_m4_##name
#include "arch/cortex_m4/field.tmpl.h"
#else
#include "arch/portable/field_sm2.h"
#endif

/* Request: a and b, both below p. Reply: a + b, a - b, a b / R and a^2 / R. */
void sm2_field(const field *in, size_t count)
{
    const gezi_u256 a = gezi_u256_load_big(in[0].data), b = gezi_u256_load_big(in[1].data);
    const gezi_u256 results[] = {fe_add(a, b), fe_sub(a, b), fe_mul(a, b), fe_square(a)};

    CHECK(count == 2);
    reply_status(GEZI_OK);
    for (size_t i = 0; i < GEZI_COUNT(results); i++) {
        const field out = output_field(32);

        gezi_u256_store_big(out.data, results[i]);
        reply(out);
    }
}

/* Request: any a, and b below n. Reply: a b / R and b^2 / R modulo n. */
void sm2_scalars(const field *in, size_t count)
{
    const gezi_u256 factors[] = {gezi_u256_load_big(in[0].data), gezi_u256_load_big(in[1].data)};

    CHECK(count == 2);
    reply_status(GEZI_OK);
    for (size_t i = 0; i < 2; i++) {
        const field out = output_field(32);

        gezi_u256_store_big(out.data, gezi_sm2_scalar_product(&factors[i], &factors[1]));
        reply(out);
    }
}
