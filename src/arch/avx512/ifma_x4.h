/* What both curves need from four IFMA lanes. */
#pragma once

#include <immintrin.h>

typedef __m256i word;
#define WORD(name) _mm256_##name
#define constant(value) _mm256_set1_epi64x((long long)(value))
#include "arch/avx512/ifma.tmpl.h"

#define SHUFFLE(type, x, a, b, c, d)                                                               \
    LIMBWISE(type, _mm256_permute4x64_epi64((x).limb[i], _MM_SHUFFLE(d, c, b, a)))

/* A number to each lane. */
GEZI_INLINE void number_words(word w[4], const gezi_u256 *a, const gezi_u256 *b, const gezi_u256 *c,
                              const gezi_u256 *d)
{
    EACH_LIMB (i) {
        w[i] = (word){(long long)a->limb[i], (long long)b->limb[i], (long long)c->limb[i],
                      (long long)d->limb[i]};
    }
}
