#include "arch/avx512/deal.h"
#include "generated/avx512/trinomial3457_radix3_tables.h"
#include "generated/common/trinomial3457_radix3_constants.h"

#define RING_KERNEL(name) gezi_trinomial3457_radix3_avx512_##name
#include "arch/simd/trinomial.tmpl.h"

#include "arch/simd/trinomial_keys.tmpl.h"
