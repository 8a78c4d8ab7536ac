#include "arch/avx2/vector.h"
#include "generated/avx2/q7681_7layer_tables.h"
#include "generated/common/q7681_7layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_7layer_avx2_##name
#include "arch/simd/uniform16.tmpl.h"
