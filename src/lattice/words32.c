#define WORD_BITS 32
#include "base/lanes_portable.h"

#define WORD_KERNELS gezi_words32_portable
#include "lattice/words_ntt.h"
