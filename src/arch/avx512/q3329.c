#include "arch/avx512/vector.h"
#include "generated/avx512/q3329_tables.h"
#include "generated/common/q3329_constants.h"

#define RING_KERNEL(name) gezi_q3329_avx512_##name
#include "arch/avx512/ring16.tmpl.h"
