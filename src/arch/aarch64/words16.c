#define WORD_BITS 16
#include "arch/aarch64/lanes.tmpl.h"

#define WORD_KERNELS gezi_words16_a64
#include "arch/simd/words_ntt.tmpl.h"
