/* What the templates in arch/simd need from AVX-512. */
#pragma once

#include "generated/avx512/shuffle_tables.h"

#include <immintrin.h>

typedef __m512i vec;
typedef __m512 vec_float;
#define VEC(name) _mm512_##name
#define vec_splat64(word) _mm512_set1_epi64((long long)(word))
#define vec_load_bytes_as_32(bytes)                                                                \
    _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i_u *)(bytes)))

#include "arch/x86/vector.tmpl.h"

/* The even lanes of one vector and the odd lanes of another. */
GEZI_INLINE vec vec_blend_odd(vec even, vec odd)
{
    return _mm512_mask_blend_epi16(0xAAAAAAAA, even, odd);
}

GEZI_INLINE bool vec_any_greater(vec a, vec b)
{
    return _mm512_cmpgt_epi16_mask(a, b) != 0;
}

/* Spreads the first 32 fields of 1 <= bits <= 13 bits to the lanes. */
GEZI_INLINE vec vec_unpack_fields(vec bytes, size_t bits)
{
    const vec fours = _mm512_permutexvar_epi8(vec_load(field_bytes, bits), bytes);

    return _mm512_multishift_epi64_epi8(vec_load(field_shifts, bits), fours) &
           vec_splat((int16_t)((1 << bits) - 1));
}

GEZI_INLINE void vec_permute32(vec *x, vec *y, const int32_t order[32])
{
    const vec first = _mm512_permutex2var_epi32(*x, vec_load(order, 0), *y);

    *y = _mm512_permutex2var_epi32(*x, vec_load(order, 1), *y);
    *x = first;
}

/* Exchanges the odd 256 (step 0) or 128 (step 1) bits of x with the even ones of y. */
GEZI_INLINE void vec_swap(vec *x, vec *y, size_t step)
{
    const vec a = *x;
    const vec b = *y;

    if (step == 0) {
        *x = _mm512_shuffle_i64x2(a, b, 0x44);
        *y = _mm512_shuffle_i64x2(a, b, 0xEE);
    } else {
        *x = _mm512_mask_permutex_epi64(a, 0xCC, b, 0x4E);
        *y = _mm512_mask_permutex_epi64(b, 0x33, a, 0x4E);
    }
}

/*
 * The shuffles before each NTT layer within two vectors; the step after the last layer restores
 * the natural order. tools/generators/layout.py models them.
 */
GEZI_INLINE void vec_split(vec *x, vec *y, size_t step)
{
    if (step < 2) {
        vec_swap(x, y, step);
    } else if (step < 4) {
        vec_interleave32(x, y);
    } else {
        vec_permute32(x, y, natural_order);
    }
}

/* Undoes vec_split. */
GEZI_INLINE void vec_join(vec *x, vec *y, size_t step)
{
    if (step < 2) {
        vec_swap(x, y, step);
    } else if (step < 4) {
        vec_deinterleave32(x, y);
    } else {
        vec_permute32(x, y, last_layer_order);
    }
}

/* Vector i of the 256 fields of 1 <= bits <= 13 bits that fill exactly 32 * bits bytes. */
GEZI_INLINE vec vec_unpack(const uint8_t *bytes, size_t bits, size_t i)
{
    return vec_unpack_fields(_mm512_maskz_loadu_epi8((1ULL << 4 * bits) - 1, bytes + 4 * bits * i),
                             bits);
}

/*
 * The inverse of vec_unpack, for values below 2^bits. vec_at(source, i, bits) gives vector i of
 * them.
 */
GEZI_INLINE void vec_pack(uint8_t *bytes, size_t bits, vec_source *vec_at, const void *source)
{
    const vec kept = vec_load(packed_bytes, bits);

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++, bytes += 4 * bits) {
        const vec eights = pack_eights(vec_at(source, i, bits), bits);

        _mm512_mask_storeu_epi8(bytes, (1ULL << 4 * bits) - 1,
                                _mm512_permutexvar_epi8(kept, eights));
        gezi_spread_taint(bytes, 4 * bits);
    }
}

/*
 * Not all 32 lanes: the emulator Bochs compresses wrongly under a full mask, and the tests that run
 * in it must see the code that ships.
 */
enum { KEPT_LANES = 28 };

/*
 * The step of a rejection sampler. Of the first count <= KEPT_LANES values, it writes those whose
 * lane in `verdicts` is negative, and returns how many. It may write garbage after them, up to
 * out[LANES]. It declassifies the verdicts.
 */
GEZI_INLINE size_t vec_keep(int16_t *out, vec values, vec verdicts, size_t count)
{
    const __mmask32 good = gezi_declassified(_mm512_movepi16_mask(verdicts)) & ((1U << count) - 1);

#if defined(GEZI_TAINT_MSAN) /* which reports any secret operand of vpcompressw */
    const vec places = _mm512_srli_epi16(vec_load(even_words, 0), 1);

    vec_store(out, 0, _mm512_permutexvar_epi16(_mm512_maskz_compress_epi16(good, places), values));
#else
    vec_store(out, 0, _mm512_mask_compress_epi16(values, good, values));
#endif
    return (size_t)_mm_popcnt_u32(good);
}

/* A mask with a bit for each byte of a that is at least b's, as unsigned numbers. */
GEZI_INLINE uint64_t vec_bytes_at_least(vec a, vec b)
{
    return _mm512_cmpge_epu8_mask(a, b);
}

/* ---- 32-bit lanes ---- */

GEZI_INLINE bool vec_any_greater32(vec a, vec b)
{
    return _mm512_cmpgt_epi32_mask(a, b) != 0;
}

/* The high halves of two vectors of 64-bit lanes, in turn. */
GEZI_INLINE vec vec_high_halves(vec even, vec odd)
{
    return _mm512_mask_shuffle_epi32(odd, 0x5555, even, 0xF5);
}

/* The signed 16-bit lanes of one half of a vector. */
GEZI_INLINE vec vec_widen(vec a, size_t half)
{
    return _mm512_cvtepi16_epi32(half == 0 ? _mm512_castsi512_si256(a)
                                           : _mm512_extracti64x4_epi64(a, 1));
}

/* The inverse of vec_widen, for values in [0, 2^15). */
GEZI_INLINE vec vec_narrow(vec low, vec high)
{
    return _mm512_permutex2var_epi16(low, vec_load(even_words, 0), high);
}

/* A vector of 24-bit values. It may read 16 bytes beyond them. */
GEZI_INLINE vec vec_load_24(const uint8_t *bytes)
{
    return _mm512_maskz_permutexvar_epi8(0x7777777777777777, vec_load(triple_bytes, 0),
                                         vec_load(bytes, 0));
}
