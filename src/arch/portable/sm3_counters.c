#define WORD_BITS 32
#include "arch/portable/lanes.tmpl.h"

#define SM3_KERNEL(name) gezi_sm3_portable_##name
#include "arch/simd/sm3_counters.tmpl.h"
