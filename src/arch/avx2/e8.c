#define WORD_BITS 16
#include "arch/avx2/lanes.tmpl.h"

#define E8_KERNEL(name) gezi_e8_avx2_##name
#include "arch/simd/e8.tmpl.h"
