#define WORD_BITS 64
#include "arch/avx512/lanes.tmpl.h"

#define WORD_KERNELS gezi_words64_avx512
#include "arch/simd/words_ntt.tmpl.h"
