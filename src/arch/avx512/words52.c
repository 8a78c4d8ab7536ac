#define WORD_BITS 64
#define IFMA_LANES
#include "arch/avx512/lanes.tmpl.h"

#define WORD_KERNELS gezi_words52_avx512
#include "arch/simd/words_ntt.tmpl.h"
