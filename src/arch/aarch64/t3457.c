#include "arch/aarch64/deal.h"
#include "arch/aarch64/t3457_tables.h"
#include "lattice/t3457_constants.h"

#define RING_KERNEL(name) gezi_t3457_a64_##name
#include "arch/simd/trinomial.h"

#include "arch/simd/trinomial_keys.h"
