#define WORD_BITS 16
#include "arch/avx512/lanes.tmpl.h"

#define WORD_KERNELS gezi_words16_avx512
#include "arch/simd/words_ntt.tmpl.h"
