/* Wakes the vector units, which some processors power down when they have been idle. */
#pragma once

#include <gezi/modular.h>

/* Less than the 675 microseconds after which Intel's power down (Zhang 2025, section 4.3.4). */
enum { TOUCH_PERIOD_NS = 500000 };

/* A modulus of 50 bits, so that the products use the multipliers that the curves use. */
static inline gezi_status touch_init(gezi_mod *mod)
{
    return gezi_mod_init(mod, (UINT64_C(1) << 50) - 27);
}

static inline gezi_status touch(const gezi_mod *mod)
{
    const uint64_t factors[64] = {0};
    uint64_t products[64];

    return gezi_mod_mul(mod, products, factors, factors, 64);
}
