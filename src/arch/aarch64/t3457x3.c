#include "arch/aarch64/deal.h"
#include "arch/aarch64/t3457x3_tables.h"
#include "lattice/t3457x3_constants.h"

#define RING_KERNEL(name) gezi_t3457x3_a64_##name
#include "arch/simd/trinomial.h"

#include "arch/simd/trinomial_keys.h"
