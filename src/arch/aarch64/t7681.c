#include "arch/aarch64/deal.h"
#include "arch/aarch64/t7681_tables.h"
#include "lattice/t7681_constants.h"

#define RING_KERNEL(name) gezi_t7681_a64_##name
#include "arch/simd/trinomial.h"
