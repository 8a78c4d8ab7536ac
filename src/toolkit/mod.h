/* Arrays of residues, below the public calls. */
#pragma once

#include "base/wide.h"
#include "kernels/words.h"
#include "toolkit/call.h"

/* For q from 2 to 2^62, in words that may be wider than it needs. */
gezi_mod gezi_mod_of(uint64_t q, size_t word_len);

/* For a factor below q. */
static inline gezi_affine gezi_affine_of(uint64_t factor, uint64_t addend, uint64_t q)
{
    return (gezi_affine){factor, gezi_divide(factor, 0, q).quotient, addend, 0};
}

static inline gezi_affine gezi_shift_by(uint64_t addend, const gezi_mod *mod)
{
    return (gezi_affine){1, mod->opaque[GEZI_MOD_ONE], addend, 0};
}

/* The kernels for 64-bit words of any value. */
static inline const gezi_word_kernels *gezi_widest_words(void)
{
    return gezi_words_within(GEZI_RADIX_64, SIZE_MAX);
}

static inline gezi_status gezi_range_verdict(bool is_in_range)
{
    /* This is true of every valid input, so it reveals nothing about one. */
    return gezi_declassified(is_in_range) != 0 ? GEZI_OK : GEZI_ERR_UNREDUCED;
}

static inline gezi_status gezi_check_below(const gezi_word_kernels *words, const void *in,
                                           size_t count, uint64_t limit)
{
    return gezi_range_verdict(words->all_below(in, count, limit));
}

/*
 * Both check a call's modulus and one of its arrays. The second also checks that the words are
 * below q.
 */
gezi_status gezi_check_words(const gezi_mod *mod, const void *words, size_t count);
gezi_status gezi_check_residues(const gezi_mod *mod, const void *in, size_t count);

/*
 * The size of an output in bytes, for zeroing it after a failure; or 0 if the arguments give none.
 */
static inline size_t gezi_words_len(const gezi_mod *mod, size_t count)
{
    return mod != NULL && mod->word_len != 0 ? gezi_array_len(count, gezi_log2(mod->word_len)) : 0;
}

/* Word i of an array. */
static inline uint64_t gezi_word_get(const void *array, size_t i, size_t word_len)
{
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;

    array = (const uint8_t *)array + i * word_len;
    return word_len == 2   ? *(uint16_t *)memcpy(&u16, array, 2)
           : word_len == 4 ? *(uint32_t *)memcpy(&u32, array, 4)
                           : *(uint64_t *)memcpy(&u64, array, 8);
}

static inline void gezi_word_set(void *array, size_t i, size_t word_len, uint64_t value)
{
    uint8_t *const place = (uint8_t *)array + i * word_len;

    if (word_len == 2) {
        memcpy(place, &(uint16_t){(uint16_t)value}, 2);
    } else if (word_len == 4) {
        memcpy(place, &(uint32_t){(uint32_t)value}, 4);
    } else {
        memcpy(place, &value, 8);
    }
}
