#include "lattice/q3329_constants.h"
#include "lattice/q3329_tables.h"

#define RING_KERNEL(name) gezi_q3329_portable_##name
#include "lattice/ring16_portable.h"
