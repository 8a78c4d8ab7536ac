#include "arch/avx512/deal.h"
#include "arch/avx512/t3457x3_tables.h"
#include "lattice/t3457x3_constants.h"

#define RING_KERNEL(name) gezi_t3457x3_avx512_##name
#include "arch/simd/trinomial.h"

#include "arch/simd/trinomial_keys.h"
