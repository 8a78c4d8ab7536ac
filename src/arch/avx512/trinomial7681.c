#include "arch/avx512/deal.h"
#include "generated/avx512/trinomial7681_tables.h"
#include "generated/common/trinomial7681_constants.h"

#define RING_KERNEL(name) gezi_trinomial7681_avx512_##name
#include "arch/simd/trinomial.tmpl.h"
