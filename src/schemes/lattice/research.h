/* The descriptor of a KEM that has no standard, and so no registered object identifier. */
#pragma once

#include "schemes/kem.h"

enum { GEZI_ARC_AIGIS_ENC = 1, GEZI_ARC_CTRU = 2, GEZI_ARC_SABER = 3 };

/*
 * SIZES is the prefix of its size macros, and the last arguments are members of its
 * gezi_kem_scheme. Its object identifier is Gezi's arc,
 * 2.25.333600021607773436258401105878140672525, followed by the family and the set.
 */
#define GEZI_RESEARCH_KEM(text, SIZES, seed_bytes, family, set, ...)                               \
    {                                                                                              \
        .name = (text), .standing = "research", .pk_len = SIZES##_PK_BYTES,                        \
        .sk_len = SIZES##_SK_BYTES, .ct_len = SIZES##_CT_BYTES, .ss_len = 32,                      \
        .seed_len = (seed_bytes), .coins_len = 32, .scheme = &(const struct gezi_kem_scheme)       \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
                .file = GEZI_KEY_FILE_FORM(GEZI_PRIVATE_CHOICE, 0x69, 0x83, 0xF5, 0xF9, 0x83,      \
                                           0xBC, 0x8D, 0xFA, 0xAA, 0xB2, 0xB7, 0x8A, 0xBC, 0xAF,   \
                                           0xE4, 0xA2, 0x81, 0xB5, 0xB4, 0x0D, family, set),       \
        }                                                                                          \
    }
