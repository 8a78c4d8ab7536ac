#define WORD_BITS 64
#include "arch/avx2/lanes.h"

#define WORD_KERNELS gezi_words64_avx2
#include "lattice/words_ntt.h"
