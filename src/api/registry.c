/* Every algorithm by name. Apart, so that a program that names its algorithm links no other. */
#include "base/name.h"

#include <gezi/gezi.h>

/* Defines gezi_FAMILY_at and gezi_FAMILY_find over a list of descriptors. */
#define REGISTER(family, ...)                                                                      \
    const gezi_##family *gezi_##family##_at(size_t index)                                          \
    {                                                                                              \
        static const gezi_##family *const all[] = {__VA_ARGS__};                                   \
                                                                                                   \
        return index < GEZI_COUNT(all) ? all[index] : NULL;                                        \
    }                                                                                              \
                                                                                                   \
    const gezi_##family *gezi_##family##_find(const char *name)                                    \
    {                                                                                              \
        for (size_t i = 0; name != NULL && gezi_##family##_at(i) != NULL; i++) {                   \
            if (gezi_same_name(name, gezi_##family##_at(i)->name)) {                               \
                return gezi_##family##_at(i);                                                      \
            }                                                                                      \
        }                                                                                          \
        return NULL;                                                                               \
    }

REGISTER(kem, &gezi_ml_kem_512, &gezi_ml_kem_768, &gezi_ml_kem_1024)
REGISTER(hash, &gezi_sha3_256, &gezi_sha3_512, &gezi_shake128, &gezi_shake256)
