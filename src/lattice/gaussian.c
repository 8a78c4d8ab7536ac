#define WORD_BITS 64
#include "base/lanes_portable.h"

#define GAUSSIAN_KERNEL(name) gezi_gaussian_portable_##name
#include "lattice/gaussian_lanes.h"
