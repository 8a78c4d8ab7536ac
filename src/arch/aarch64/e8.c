#define WORD_BITS 16
#include "arch/aarch64/lanes.tmpl.h"

#define E8_KERNEL(name) gezi_e8_a64_##name
#include "arch/simd/e8.tmpl.h"
