#define WORD_BITS 64
#include "base/lanes_portable.h"

#define WORD_KERNELS gezi_words64_portable
#include "lattice/words_ntt.h"
