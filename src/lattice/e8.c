#define WORD_BITS 16
#include "base/lanes_portable.h"

#define E8_KERNEL(name) gezi_e8_portable_##name
#include "lattice/e8_lanes.h"
