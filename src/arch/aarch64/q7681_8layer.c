#include "arch/aarch64/vector.h"
#include "generated/aarch64/q7681_8layer_tables.h"
#include "generated/common/q7681_8layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_8layer_a64_##name
#define RING_LAST_ZETAS ring_last_zetas
#include "arch/simd/uniform16.tmpl.h"
