#define WORD_BITS 32
#include "arch/avx512/lanes.tmpl.h"

#define SM3_KERNEL(name) gezi_sm3_avx512_##name
#include "arch/simd/sm3_counters.tmpl.h"
