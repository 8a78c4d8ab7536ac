#define WORD_BITS 32
#include "arch/aarch64/lanes.tmpl.h"

#define WORD_KERNELS gezi_words32_a64
#include "arch/simd/words_ntt.tmpl.h"
