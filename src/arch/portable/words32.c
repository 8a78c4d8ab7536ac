#define WORD_BITS 32
#include "arch/portable/lanes.tmpl.h"

#define WORD_KERNELS gezi_words32_portable
#include "arch/simd/words_ntt.tmpl.h"
