#include "lattice/t7681_constants.h"
#include "lattice/t7681_tables.h"

#define RING_KERNEL(name) gezi_t7681_portable_##name
#include "lattice/trinomial_portable.h"
