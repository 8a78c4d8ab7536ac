#include "arch/aarch64/s7681_tables.h"
#include "arch/aarch64/vector.h"
#include "lattice/s7681_constants.h"

#define RING_KERNEL(name) gezi_s7681_a64_##name
#include "arch/simd/uniform16.h"
