/* The contract of the kernels between polynomials and packed fields. All are constant time. */
#pragma once

#include "kernels/poly16.h"

typedef struct {
    int32_t c[GEZI_N];
} gezi_poly32;

/* A field f stands for (offset - f) 2^shift, as in BitPack (FIPS 204, Algorithm 17). */
typedef struct {
    int32_t offset;
    uint8_t bits; /* from 1 to 13, or for 32-bit coefficients also even and up to 24 */
    uint8_t shift;
} gezi_coding;

GEZI_INLINE size_t gezi_coded_len(gezi_coding coding)
{
    return (size_t)GEZI_N / 8 * coding.bits;
}

/* Packs fields as they are. */
typedef void gezi_coding_pack_fields(uint8_t *bytes, const gezi_poly16 *fields, size_t bits);

/* For a shift of 0. Returns whether all coefficients are in [-offset, offset]. */
typedef bool gezi_coding_unpack16(gezi_poly16 *out, const uint8_t *bytes, gezi_coding coding);

typedef void gezi_coding_unpack32(gezi_poly32 *out, const uint8_t *bytes, gezi_coding coding);

/* For a shift of 0, an even width, and coefficients that have a field. */
typedef void gezi_coding_pack32(uint8_t *bytes, const gezi_poly32 *in, gezi_coding coding);

/*
 * For moduli that are powers of two. A field of 1 to 13 bits is (coefficient + addend) >> shift,
 * cut to its width; and it comes back as a two's-complement number, times 2^shift. bits + shift
 * <= 16.
 */
typedef void gezi_coding_pack_shifted(uint8_t *bytes, const gezi_poly16 *in, size_t bits,
                                      size_t shift, int16_t addend);
typedef void gezi_coding_unpack_shifted(gezi_poly16 *out, const uint8_t *bytes, size_t bits,
                                        size_t shift);

typedef struct {
    gezi_coding_pack_fields *pack_fields;
    gezi_coding_pack_shifted *pack_shifted;
    gezi_coding_unpack_shifted *unpack_shifted;
    gezi_coding_unpack16 *unpack16;
    gezi_coding_unpack32 *unpack32;
    gezi_coding_pack32 *pack32;
} gezi_coding_kernels;

#include "generated/dispatch/coding.h"
