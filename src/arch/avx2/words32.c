#define WORD_BITS 32
#include "arch/avx2/lanes.h"

#define WORD_KERNELS gezi_words32_avx2
#include "lattice/words_ntt.h"
