#include "arch/avx512/vector.h"
#include "generated/avx512/q7681_8layer_tables.h"
#include "generated/common/q7681_8layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_8layer_avx512_##name
#define RING_LAST_ZETAS ring_last_zetas
#include "arch/avx512/ring16.tmpl.h"
