/* The vector assembly for packed fields, whose widths and constants come at run time. */
#pragma once

#include "kernels/coding.h"

/*
 * A value is (f factor + addend) >> shift, where f is a field, sign-extended and then masked. They
 * return the largest f. The wide one does not shift.
 */
uint32_t gezi_rvv_unpack_16(void *out, const uint8_t *bytes, size_t bits, int32_t mask,
                            int32_t factor, int32_t addend, size_t shift);
uint32_t gezi_rvv_unpack_32(void *out, const uint8_t *bytes, size_t bits, int32_t mask,
                            int32_t factor, int32_t addend);

/* These pack fields of up to 13 bits, for the kernels pack_shifted, compress and export. */
void gezi_rvv_pack_shifted(uint8_t *bytes, const gezi_poly16 *in, size_t bits, size_t shift,
                           int16_t addend);
void gezi_rvv_pack_compressed(uint8_t *bytes, const gezi_poly16 *in, size_t bits, int16_t q,
                              int16_t half_q, int16_t factor);
void gezi_rvv_pack_canonical(uint8_t *bytes, const int16_t *in, size_t bits, int16_t q,
                             int16_t reciprocal);

/* Returns the number of values still missing, which is negative if it found more than it needed. */
ptrdiff_t gezi_rvv_uniform_vartime(size_t missing, int16_t *out, const uint8_t *block,
                                   const uint8_t *end, size_t bits, int16_t q);

void gezi_rvv_binomial_2(gezi_poly16 *out, const uint8_t *bytes);
