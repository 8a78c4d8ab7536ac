#include "lattice/coding.h"

#include "base/ct.h"
#include "lattice/bits.h"

void gezi_coding_portable_pack_fields(uint8_t *bytes, const gezi_poly16 *fields, size_t bits)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)fields->c[i], bits);
    }
}

bool gezi_coding_portable_unpack16(gezi_poly16 *out, const uint8_t *bytes, gezi_coding coding)
{
    gezi_bit_reader reader = {.next = bytes};
    int32_t signs = 0;

    for (size_t i = 0; i < GEZI_N; i++) {
        out->c[i] = (int16_t)(coding.offset - (int32_t)gezi_read_bits(&reader, coding.bits));
        signs |= out->c[i] + coding.offset;
    }
    return signs >= 0;
}

void gezi_coding_portable_unpack32(gezi_poly32 *out, const uint8_t *bytes, gezi_coding coding)
{
    gezi_bit_reader reader = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        out->c[i] = (int32_t)(((uint32_t)coding.offset - gezi_read_bits(&reader, coding.bits))
                              << coding.shift);
    }
}

void gezi_coding_portable_pack32(uint8_t *bytes, const gezi_poly32 *in, gezi_coding coding)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)(coding.offset - in->c[i]), coding.bits);
    }
}

void gezi_coding_portable_pack_shifted(uint8_t *bytes, const gezi_poly16 *in, size_t bits,
                                       size_t shift, int16_t addend)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)(in->c[i] + addend) >> shift, bits);
    }
}

void gezi_coding_portable_unpack_shifted(gezi_poly16 *out, const uint8_t *bytes, size_t bits,
                                         size_t shift)
{
    gezi_bit_reader reader = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        out->c[i] =
            (int16_t)((int32_t)gezi_ct_barrier(gezi_read_bits(&reader, bits) << (32 - bits)) >>
                      (32 - bits - shift));
    }
}
