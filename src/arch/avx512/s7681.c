#include "arch/avx512/s7681_tables.h"
#include "arch/avx512/vector.h"
#include "lattice/s7681_constants.h"

#define RING_KERNEL(name) gezi_s7681_avx512_##name
#include "arch/avx512/ring16.h"
