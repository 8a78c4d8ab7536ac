#include "arch/avx512/q7681_tables.h"
#include "arch/avx512/vector.h"
#include "lattice/q7681_constants.h"

#define RING_KERNEL(name) gezi_q7681_avx512_##name
#define RING_LAST_ZETAS ring_last_zetas
#include "arch/avx512/ring16.h"
