#define WORD_BITS 16
#include "arch/aarch64/lanes.h"

#define WORD_KERNELS gezi_words16_a64
#include "lattice/words_ntt.h"
