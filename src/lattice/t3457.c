#include "lattice/t3457_constants.h"
#include "lattice/t3457_tables.h"

#define RING_KERNEL(name) gezi_t3457_portable_##name
#include "lattice/trinomial_portable.h"

#include "lattice/trinomial_keys_portable.h"
