#define WORD_BITS 32
#include "arch/avx512/lanes.h"

#define WORD_KERNELS gezi_words32_avx512
#include "lattice/words_ntt.h"
