#include "arch/aarch64/q7681_tables.h"
#include "arch/aarch64/vector.h"
#include "lattice/q7681_constants.h"

#define RING_KERNEL(name) gezi_q7681_a64_##name
#define RING_LAST_ZETAS ring_last_zetas
#include "arch/simd/uniform16.h"
