#define WORD_BITS 32
#include "arch/aarch64/lanes.tmpl.h"

#define SM3_KERNEL(name) gezi_sm3_a64_##name
#include "arch/simd/sm3_counters.tmpl.h"
