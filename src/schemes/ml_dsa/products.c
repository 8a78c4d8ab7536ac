/* The steps of products.h that are the same in both schedules. */
#include "schemes/ml_dsa/products.h"

#define SMALL_RING(kernel) GEZI_KERNEL(q3329, kernel)

static void transform(gezi_element32 *out, const uint8_t *packed, gezi_coding coding, size_t j)
{
    CODING(unpack32)(&out->poly, packed + j * gezi_coded_len(coding), coding);
    RING(ntt)(out);
}

void gezi_ml_dsa_store_ntt(gezi_element32 *out, const uint8_t *packed, gezi_coding coding,
                           size_t count)
{
    for (size_t j = 0; j < count; j++) {
        transform(&out[j], packed, coding, j);
    }
}

const gezi_element32 *gezi_ml_dsa_element(gezi_element32 *temporary, const ml_dsa_vector *vector,
                                          size_t j)
{
    if (vector->is_stored) {
        return (const gezi_element32 *)vector->data + j;
    }
    transform(temporary, vector->data, vector->coding, j);
    return temporary;
}

/* Returns whether the element is in range. */
static bool unpack_secret(const ml_dsa_params *params, gezi_poly16 *out, const uint8_t *packed,
                          size_t index)
{
    return CODING(unpack16)(out, packed + index * gezi_coded_len(params->s_coding),
                            params->s_coding);
}

bool gezi_ml_dsa_store_secret_ntt(gezi_call *call, gezi_element16 *out, const uint8_t *packed)
{
    const ml_dsa_params *const params = call->params;
    bool is_in_range = true;

    gezi_stack_note(&call->stack);
    for (size_t i = 0; i < params->l + params->k; i++) {
        is_in_range &= unpack_secret(params, &out[i].poly, packed, i);
        SMALL_RING(ntt)(&out[i]);
    }
    return gezi_declassified(is_in_range) != 0;
}

bool gezi_ml_dsa_secret_is_in_range(gezi_call *call, const uint8_t *packed)
{
    const ml_dsa_params *const params = call->params;
    gezi_poly16 discarded;
    bool is_in_range = true;

    gezi_stack_note(&call->stack);
    for (size_t i = 0; i < params->l + params->k; i++) {
        is_in_range &= unpack_secret(params, &discarded, packed, i);
    }
    return gezi_declassified(is_in_range) != 0;
}

void gezi_ml_dsa_small_ntt(gezi_call *call, gezi_factor16 *c_hat, const uint8_t *c)
{
    GEZI_ALIGNED gezi_element16 element;

    gezi_stack_note(&call->stack);
    (void)CODING(unpack16)(&element.poly, c, ML_DSA_C);
    SMALL_RING(ntt)(&element);
    SMALL_RING(factor)(c_hat, &element.ntt);
}

void gezi_ml_dsa_c_times_s(gezi_call *call, gezi_element16 *out, const gezi_factor16 *c_hat,
                           const ml_dsa_secret *s_hat, size_t index)
{
    const gezi_element16 *element = out;

    gezi_stack_note(&call->stack);
    if (s_hat->is_stored) {
        element = (const gezi_element16 *)s_hat->data + index;
    } else {
        (void)unpack_secret(call->params, &out->poly, s_hat->data, index);
        SMALL_RING(ntt)(out);
    }
    SMALL_RING(dot)(&out->ntt, NULL, &element->ntt, c_hat, 1);
    SMALL_RING(inverse)(out);
}
