#include "arch/avx2/vector.h"
#include "generated/avx2/q3329_tables.h"
#include "generated/common/q3329_constants.h"

#define RING_KERNEL(name) gezi_q3329_avx2_##name
#include "arch/simd/uniform16.tmpl.h"
