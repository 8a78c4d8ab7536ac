/* The compression and packing of gezi/modular.h. */
#include "base/bits.h"
#include "toolkit/mod.h"

/* A wide field is read or written in pieces of this many bits, the most that base/bits.h takes. */
enum { PIECE = 24 };

static GEZI_NOINLINE gezi_status rescale(const gezi_mod *mod, void *out, const void *in,
                                         size_t count, unsigned bits, bool compresses)
{
    GEZI_TRY(gezi_check_words(mod, out, count));
    GEZI_TRY(gezi_check_words(mod, in, count));
    if (bits == 0 || bits >= gezi_bit_length(mod->q)) {
        return GEZI_ERR_BITS;
    }
    const gezi_word_kernels *const words = gezi_words_of(mod);
    const uint64_t power = (uint64_t)1 << bits;

    GEZI_TRY(gezi_check_below(words, in, count, compresses ? mod->q : power));
    if (compresses) {
        words->compress(out, in, count, bits, gezi_divide(power - 1, UINT64_MAX, mod->q).quotient,
                        mod);
    } else {
        words->decompress(out, in, count, bits, mod);
    }
    return GEZI_OK;
}

gezi_status gezi_mod_compress(const gezi_mod *mod, void *out, const void *in, size_t count,
                              unsigned bits)
{
    return GEZI_RUN_WITHIN(GEZI_ARRAY_STACK, out, gezi_words_len(mod, count),
                           rescale(mod, out, in, count, bits, true));
}

gezi_status gezi_mod_decompress(const gezi_mod *mod, void *out, const void *in, size_t count,
                                unsigned bits)
{
    return GEZI_RUN_WITHIN(GEZI_ARRAY_STACK, out, gezi_words_len(mod, count),
                           rescale(mod, out, in, count, bits, false));
}

static gezi_status check_packing(const gezi_mod *mod, const uint8_t *bytes, size_t bytes_len,
                                 const void *words, size_t count, unsigned bits)
{
    GEZI_TRY(gezi_check_words(mod, words, count));
    GEZI_TRY(gezi_check_array(bytes, bytes_len, 0));
    if (bits == 0 || bits > mod->bits) {
        return GEZI_ERR_BITS;
    }
    return bytes_len == GEZI_PACKED_LEN(count, bits) ? GEZI_OK : GEZI_ERR_LENGTH;
}

static GEZI_NOINLINE gezi_status pack(const gezi_mod *mod, uint8_t *bytes, size_t bytes_len,
                                      const void *in, size_t count, unsigned bits)
{
    gezi_bit_writer writer = {.next = bytes};

    GEZI_TRY(check_packing(mod, bytes, bytes_len, in, count, bits));
    GEZI_TRY(gezi_check_below(gezi_words_of(mod), in, count,
                              bits < mod->bits ? (uint64_t)1 << bits : mod->q));
    for (size_t i = 0, word_len = mod->word_len; i < count; i++) {
        const uint64_t field = gezi_word_get(in, i, word_len);

        for (size_t done = 0; done < bits; done += PIECE) {
            gezi_write_bits(&writer, (uint32_t)(field >> done),
                            bits - done < PIECE ? bits - done : PIECE);
        }
    }
    gezi_write_bits(&writer, 0, (8 - writer.count) % 8);
    return GEZI_OK;
}

gezi_status gezi_mod_pack(const gezi_mod *mod, uint8_t *bytes, size_t bytes_len, const void *in,
                          size_t count, unsigned bits)
{
    return GEZI_RUN_WITHIN(GEZI_ARRAY_STACK, bytes, bytes_len,
                           pack(mod, bytes, bytes_len, in, count, bits));
}

static GEZI_NOINLINE gezi_status unpack(const gezi_mod *mod, void *out, size_t count,
                                        const uint8_t *bytes, size_t bytes_len, unsigned bits)
{
    gezi_bit_reader reader = {.next = bytes};

    GEZI_TRY(check_packing(mod, bytes, bytes_len, out, count, bits));
    for (size_t i = 0, word_len = mod->word_len; i < count; i++) {
        uint64_t field = 0;

        for (size_t done = 0; done < bits; done += PIECE) {
            field |= (uint64_t)gezi_read_bits(&reader, bits - done < PIECE ? bits - done : PIECE)
                     << done;
        }
        gezi_word_set(out, i, word_len, field);
    }
    /* The padding is no part of any word. */
    return gezi_declassified(reader.held) != 0 ? GEZI_ERR_UNREDUCED
                                               : gezi_check_residues(mod, out, count);
}

gezi_status gezi_mod_unpack(const gezi_mod *mod, void *out, size_t count, const uint8_t *bytes,
                            size_t bytes_len, unsigned bits)
{
    return GEZI_RUN_WITHIN(GEZI_ARRAY_STACK, out, gezi_words_len(mod, count),
                           unpack(mod, out, count, bytes, bytes_len, bits));
}
