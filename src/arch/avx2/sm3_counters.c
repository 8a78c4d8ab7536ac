#define WORD_BITS 32
#include "arch/avx2/lanes.tmpl.h"

#define SM3_KERNEL(name) gezi_sm3_avx2_##name
#include "arch/simd/sm3_counters.tmpl.h"
