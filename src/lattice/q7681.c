#include "lattice/q7681_constants.h"
#include "lattice/q7681_tables.h"

#define RING_KERNEL(name) gezi_q7681_portable_##name
#include "lattice/ring16_portable.h"
