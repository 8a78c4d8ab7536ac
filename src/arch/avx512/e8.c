#define WORD_BITS 16
#include "arch/avx512/lanes.h"

#define E8_KERNEL(name) gezi_e8_avx512_##name
#include "lattice/e8_lanes.h"
