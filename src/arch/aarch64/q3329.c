#include "arch/aarch64/vector.h"
#include "generated/aarch64/q3329_tables.h"
#include "generated/common/q3329_constants.h"

#define RING_KERNEL(name) gezi_q3329_a64_##name
#include "arch/simd/uniform16.tmpl.h"
