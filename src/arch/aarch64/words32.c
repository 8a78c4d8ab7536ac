#define WORD_BITS 32
#include "arch/aarch64/lanes.h"

#define WORD_KERNELS gezi_words32_a64
#include "lattice/words_ntt.h"
