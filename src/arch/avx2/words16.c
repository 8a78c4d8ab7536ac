#define WORD_BITS 16
#include "arch/avx2/lanes.h"

#define WORD_KERNELS gezi_words16_avx2
#include "lattice/words_ntt.h"
