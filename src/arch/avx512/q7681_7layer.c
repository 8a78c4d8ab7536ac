#include "arch/avx512/vector.h"
#include "generated/avx512/q7681_7layer_tables.h"
#include "generated/common/q7681_7layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_7layer_avx512_##name
#include "arch/avx512/ring16.tmpl.h"
