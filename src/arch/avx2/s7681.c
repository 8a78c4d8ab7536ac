#include "arch/avx2/s7681_tables.h"
#include "arch/avx2/vector.h"
#include "lattice/s7681_constants.h"

#define RING_KERNEL(name) gezi_s7681_avx2_##name
#include "arch/simd/uniform16.h"
