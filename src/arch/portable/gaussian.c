#define WORD_BITS 64
#include "arch/portable/lanes.tmpl.h"

#define GAUSSIAN_KERNEL(name) gezi_gaussian_portable_##name
#include "arch/simd/gaussian.tmpl.h"
