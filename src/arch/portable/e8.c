#define WORD_BITS 16
#include "arch/portable/lanes.tmpl.h"

#define E8_KERNEL(name) gezi_e8_portable_##name
#include "arch/simd/e8.tmpl.h"
