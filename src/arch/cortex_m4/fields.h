/*
 * The assembly for packed fields. It has one function for each width that some parameter set uses,
 * in tables indexed by width. The other entries are NULL, and then the portable kernel runs.
 */
#pragma once

#include "kernels/coding.h"

/* The field for a coefficient c is (c factor / 2^16 + addend) >> GEZI_M4_POINT. */
enum { GEZI_M4_POINT = 14 };
typedef void gezi_m4_pack(uint8_t *bytes, const gezi_poly16 *in, int32_t factor, int32_t addend);

/* The same, where the addend is one half, plus the weight if the message's bit is 1. */
typedef struct {
    int32_t factor, weight;
} gezi_m4_encoding;

typedef void gezi_m4_encode(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message,
                            const gezi_m4_encoding *encoding);

/*
 * The coefficient for a field f is the top half of f factor + addend; or for unpack_wide, all 32
 * bits of it.
 */
typedef void gezi_m4_unpack(void *out, const uint8_t *bytes, uint32_t factor, uint32_t addend);

/* Packs offset - c for each coefficient c. */
typedef void gezi_m4_pack_wide(uint8_t *bytes, const gezi_poly32 *in, int32_t offset);

typedef void gezi_m4_unpack_signed(gezi_poly16 *out, const uint8_t *bytes);

/*
 * Gives offset - f for each field f, and returns whether no f is above the limit. `limits` and
 * `offsets` have their value in both 16-bit halves.
 */
typedef bool gezi_m4_unpack_offset(gezi_poly16 *out, const uint8_t *bytes, uint32_t limits,
                                   uint32_t offsets);
