#include "arch/avx512/q8380417_tables.h"
#include "arch/avx512/vector.h"
#include "lattice/q8380417_constants.h"
#include "lattice/q8380417_tables.h"

#define RING_KERNEL(name) KERNEL(q8380417, name)
#define PORTABLE_RING_KERNEL(name) gezi_q8380417_portable_##name
#include "arch/x86/products32.h"
#include "arch/x86/uniform32.h"

#include "arch/simd/ring32.h"
