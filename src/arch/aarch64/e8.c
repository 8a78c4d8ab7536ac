#define WORD_BITS 16
#include "arch/aarch64/lanes.h"

#define E8_KERNEL(name) gezi_e8_a64_##name
#include "lattice/e8_lanes.h"
