#include "kernels/trinomial.h"

#define MULTIPLY_PACKED(ring)                                                                      \
    bool gezi_##ring##_rv_multiply_packed(gezi_element16 *a, const uint8_t *bytes, size_t parts)   \
    {                                                                                              \
        gezi_element16 b[parts];                                                                   \
        const bool is_reduced = gezi_##ring##_portable_import(b, bytes, parts);                    \
                                                                                                   \
        GEZI_KERNEL(ring, multiply)(a, b, parts);                                                  \
        return is_reduced;                                                                         \
    }

MULTIPLY_PACKED(trinomial3457)
MULTIPLY_PACKED(trinomial3457_radix3)
