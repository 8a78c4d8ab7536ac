#define WORD_BITS 16
#include "arch/portable/lanes.tmpl.h"

#define WORD_KERNELS gezi_words16_portable
#include "arch/simd/words_ntt.tmpl.h"
