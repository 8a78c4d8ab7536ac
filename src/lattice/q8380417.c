#include "lattice/q8380417_constants.h"
#include "lattice/q8380417_tables.h"

#define RING_KERNEL(name) gezi_q8380417_portable_##name
#include "lattice/ring32_portable.h"
