#define WORD_BITS 16
#include "base/lanes_portable.h"

#define WORD_KERNELS gezi_words16_portable
#include "lattice/words_ntt.h"
