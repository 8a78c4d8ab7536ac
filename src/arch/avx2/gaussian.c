#define WORD_BITS 64
#include "arch/avx2/lanes.tmpl.h"

#define GAUSSIAN_KERNEL(name) gezi_gaussian_avx2_##name
#include "arch/simd/gaussian.tmpl.h"
