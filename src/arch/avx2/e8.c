#define WORD_BITS 16
#include "arch/avx2/lanes.h"

#define E8_KERNEL(name) gezi_e8_avx2_##name
#include "lattice/e8_lanes.h"
