#define WORD_BITS 64
#include "arch/avx512/lanes.h"

#define WORD_KERNELS gezi_words64_avx512
#include "lattice/words_ntt.h"
