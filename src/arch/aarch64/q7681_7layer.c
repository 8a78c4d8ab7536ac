#include "arch/aarch64/vector.h"
#include "generated/aarch64/q7681_7layer_tables.h"
#include "generated/common/q7681_7layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_7layer_a64_##name
#include "arch/simd/uniform16.tmpl.h"
