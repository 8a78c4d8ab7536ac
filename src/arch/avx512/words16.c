#define WORD_BITS 16
#include "arch/avx512/lanes.h"

#define WORD_KERNELS gezi_words16_avx512
#include "lattice/words_ntt.h"
