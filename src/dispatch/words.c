#include "arch/x86/kernels.h"

const gezi_word_kernels *const gezi_words_backends[GEZI_BACKENDS][GEZI_RADICES] = {
    [GEZI_PORTABLE] = GEZI_PORTABLE_WORDS,
    [GEZI_AVX2] = {&gezi_words16_avx2, &gezi_words32_avx2, &gezi_words64_avx2, &gezi_words64_avx2},
    [GEZI_AVX512] = {&gezi_words16_avx512, &gezi_words32_avx512, &gezi_words52_avx512,
                     &gezi_words64_avx512},
};
