#define WORD_BITS 64
#include "arch/aarch64/lanes.tmpl.h"

#define GAUSSIAN_KERNEL(name) gezi_gaussian_a64_##name
#include "arch/simd/gaussian.tmpl.h"
