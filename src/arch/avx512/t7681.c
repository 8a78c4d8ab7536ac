#include "arch/avx512/deal.h"
#include "arch/avx512/t7681_tables.h"
#include "lattice/t7681_constants.h"

#define RING_KERNEL(name) gezi_t7681_avx512_##name
#include "arch/simd/trinomial.h"
