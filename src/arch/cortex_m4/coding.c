#include "arch/cortex_m4/fields.h"

extern gezi_m4_pack *const gezi_coding_m4_pack_by_width[];
extern gezi_m4_pack_wide *const gezi_coding_m4_pack_wide_by_width[];
extern gezi_m4_unpack *const gezi_coding_m4_unpack_by_width[];
extern gezi_m4_unpack *const gezi_coding_m4_unpack_wide_by_width[];
extern gezi_m4_unpack_signed *const gezi_coding_m4_unpack_signed_by_width[];
extern gezi_m4_unpack_offset *const gezi_coding_m4_unpack_offset_by_width[];

void gezi_coding_m4_pack_shifted(uint8_t *bytes, const gezi_poly16 *in, size_t bits, size_t shift,
                                 int16_t addend)
{
    gezi_m4_pack *const pack = gezi_coding_m4_pack_by_width[bits];

    if (pack != NULL && shift <= GEZI_M4_POINT) {
        const int32_t unit = 1 << (GEZI_M4_POINT - shift);

        pack(bytes, in, unit << 16, unit * addend);
    } else {
        gezi_coding_portable_pack_shifted(bytes, in, bits, shift, addend);
    }
}

void gezi_coding_m4_pack_fields(uint8_t *bytes, const gezi_poly16 *fields, size_t bits)
{
    gezi_coding_m4_pack_shifted(bytes, fields, bits, 0, 0);
}

void gezi_coding_m4_unpack_shifted(gezi_poly16 *out, const uint8_t *bytes, size_t bits,
                                   size_t shift)
{
    gezi_m4_unpack_signed *const unpack = gezi_coding_m4_unpack_signed_by_width[bits];

    if (bits == 1) {
        gezi_coding_m4_unpack_by_width[1](out, bytes, UINT32_MAX << (16 + shift), 0);
    } else if (unpack != NULL && shift == 0) {
        unpack(out, bytes);
    } else {
        gezi_coding_portable_unpack_shifted(out, bytes, bits, shift);
    }
}

bool gezi_coding_m4_unpack16(gezi_poly16 *out, const uint8_t *bytes, gezi_coding coding)
{
    gezi_m4_unpack_offset *const unpack = gezi_coding_m4_unpack_offset_by_width[coding.bits];
    const uint32_t offsets = 0x10001 * (uint32_t)coding.offset;

    return unpack != NULL ? unpack(out, bytes, 2 * offsets, offsets)
                          : gezi_coding_portable_unpack16(out, bytes, coding);
}

void gezi_coding_m4_unpack32(gezi_poly32 *out, const uint8_t *bytes, gezi_coding coding)
{
    gezi_m4_unpack *const unpack = gezi_coding_m4_unpack_wide_by_width[coding.bits];

    if (unpack != NULL) {
        unpack(out, bytes, UINT32_MAX << coding.shift, (uint32_t)coding.offset << coding.shift);
    } else {
        gezi_coding_portable_unpack32(out, bytes, coding);
    }
}

void gezi_coding_m4_pack32(uint8_t *bytes, const gezi_poly32 *in, gezi_coding coding)
{
    gezi_m4_pack_wide *const pack = gezi_coding_m4_pack_wide_by_width[coding.bits];

    if (pack != NULL) {
        pack(bytes, in, coding.offset);
    } else {
        gezi_coding_portable_pack32(bytes, in, coding);
    }
}
