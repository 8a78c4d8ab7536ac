#include "arch/avx2/deal.h"
#include "generated/avx2/trinomial3457_tables.h"
#include "generated/common/trinomial3457_constants.h"

#define RING_KERNEL(name) gezi_trinomial3457_avx2_##name
#include "arch/simd/trinomial.tmpl.h"

#include "arch/simd/trinomial_keys.tmpl.h"
