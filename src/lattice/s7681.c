#include "lattice/s7681_constants.h"
#include "lattice/s7681_tables.h"

#define RING_KERNEL(name) gezi_s7681_portable_##name
#include "lattice/ring16_portable.h"
