#define WORD_BITS 32
#include "arch/avx512/lanes.tmpl.h"

#define WORD_KERNELS gezi_words32_avx512
#include "arch/simd/words_ntt.tmpl.h"
