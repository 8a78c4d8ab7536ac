/*
 * The assembly for packed fields, of which there is a function for each width in use. A table by
 * width has NULL for the others, and then the portable kernel runs.
 */
#pragma once

#include "kernels/coding.h"

/* A field is bits 14 and up of c factor / 2^16 + addend. */
enum { GEZI_M4_POINT = 14 };
typedef void gezi_m4_pack(uint8_t *bytes, const gezi_poly16 *in, int32_t factor, int32_t addend);

/* The same, with an addend of one half, and of the weight where the message has a one. */
typedef struct {
    int32_t factor, weight;
} gezi_m4_encoding;

typedef void gezi_m4_encode(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message,
                            const gezi_m4_encoding *encoding);

/* A coefficient is the top half of f factor + addend; or for unpack_wide, all of it. */
typedef void gezi_m4_unpack(void *out, const uint8_t *bytes, uint32_t factor, uint32_t addend);

/* The fields offset - c. */
typedef void gezi_m4_pack_wide(uint8_t *bytes, const gezi_poly32 *in, int32_t offset);

typedef void gezi_m4_unpack_signed(gezi_poly16 *out, const uint8_t *bytes);

/* offset - f, and whether no f is above the limit. Both come in each half of their word. */
typedef bool gezi_m4_unpack_offset(gezi_poly16 *out, const uint8_t *bytes, uint32_t limits,
                                   uint32_t offsets);
