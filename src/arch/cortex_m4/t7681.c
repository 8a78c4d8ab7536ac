#include "lattice/t7681_constants.h"

#define RING_KERNEL(name) gezi_t7681_m4_##name
#include "arch/cortex_m4/trinomial.h"
