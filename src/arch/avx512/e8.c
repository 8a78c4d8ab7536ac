#define WORD_BITS 16
#include "arch/avx512/lanes.tmpl.h"

#define E8_KERNEL(name) gezi_e8_avx512_##name
#include "arch/simd/e8.tmpl.h"
