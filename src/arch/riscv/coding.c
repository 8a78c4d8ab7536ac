#include "arch/riscv/fields.h"

#if GEZI_RISCV_VECTORS

void gezi_coding_rvv_pack_shifted(uint8_t *bytes, const gezi_poly16 *in, size_t bits, size_t shift,
                                  int16_t addend)
{
    gezi_rvv_pack_shifted(bytes, in, bits, shift, addend);
}

void gezi_coding_rvv_pack_fields(uint8_t *bytes, const gezi_poly16 *fields, size_t bits)
{
    gezi_rvv_pack_shifted(bytes, fields, bits, 0, 0);
}

void gezi_coding_rvv_unpack_shifted(gezi_poly16 *out, const uint8_t *bytes, size_t bits,
                                    size_t shift)
{
    gezi_rvv_unpack_16(out, bytes, bits, -1, 1 << shift, 0, 0);
}

bool gezi_coding_rvv_unpack16(gezi_poly16 *out, const uint8_t *bytes, gezi_coding coding)
{
    return gezi_rvv_unpack_16(out, bytes, coding.bits, (1 << coding.bits) - 1, -1, coding.offset,
                              0) <= 2 * (uint32_t)coding.offset;
}

void gezi_coding_rvv_unpack32(gezi_poly32 *out, const uint8_t *bytes, gezi_coding coding)
{
    gezi_rvv_unpack_32(out, bytes, coding.bits, (1 << coding.bits) - 1, -(1 << coding.shift),
                       (int32_t)((uint32_t)coding.offset << coding.shift));
}

#endif
