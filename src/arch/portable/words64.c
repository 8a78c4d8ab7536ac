#define WORD_BITS 64
#include "arch/portable/lanes.tmpl.h"

#define WORD_KERNELS gezi_words64_portable
#include "arch/simd/words_ntt.tmpl.h"
