#include "arch/avx512/deal.h"
#include "arch/avx512/t3457_tables.h"
#include "lattice/t3457_constants.h"

#define RING_KERNEL(name) gezi_t3457_avx512_##name
#include "arch/x86/trinomial.h"

#include "arch/x86/trinomial_keys.h"
